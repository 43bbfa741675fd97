"""Writes the tutorial's data: an invented evening school, and dialogues made from model-written sentence patterns.

python scripts/make_example.py src/uniconv_hf/example
"""

import csv
import json
import sys
from pathlib import Path
from random import Random

COURSES = {
    "pottery": ["Clay Club", "Wheel and Glaze", "Mugs and Bowls", "Raku Firing", "Tiles by Hand", "Porcelain Studio"],
    "cooking": ["Bread Basics", "Knife Skills", "Curry Night", "Fresh Pasta", "Pastry Lab", "Ferments and Pickles"],
    "dance": ["First Steps", "Salsa Social", "Tango Hour", "Lindy Hop", "Ballroom Polish", "Tap Company"],
    "drawing": ["Sketchbook Habit", "Ink and Wash", "Faces in Charcoal", "Urban Lines", "Life Room", "Comic Pages"],
    "guitar": ["Three Chords", "Campfire Songs", "Blues Workshop", "Fingerpicking", "Jazz Voicings", "Flamenco Circle"],
}
LEVELS = ("beginner", "intermediate", "advanced")
DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
TEACHERS = ("Ms Quillon", "Mr Varrow", "Dr Ostrin", "Ms Pellam", "Mr Tarbeck", "Mrs Yarwen")
NUMBERS = {1: "one", 2: "two", 3: "three", 4: "four", 5: "five", 6: "six"}
SIZES = {"train": 240, "validation": 30, "test": 30}

LINES = {
    "open": "I'm looking for {}.|Do you have {}?|Hi, I'd like {}.|{}, please.|Is there {}?|I want to take {}.",
    "named": "Tell me about {}.|I'm interested in {}.|Do you run a course called {}?|I heard about {}.|What about {}?",
    "subject": "{}|{}, please.|I'd like to learn {}.|Something in {}.|I was thinking of {}.",
    "level": "{}|{} level.|An {} one, please.|I'd say {}.|The {} group.",
    "any": "Any is fine.|I don't mind.|No preference.|It doesn't matter.",
    "change": "Actually, make that {}.|How about {} instead?|Let's try {}.|What about {}?",
    "ask_subject": "What subject would you like to learn?|Which subject are you interested in?",
    "ask_level": "There are {} courses. Which level would you like?|I found {} courses. What level are you at?",
    "offer": "I suggest {name}.|{name} is a {level} {subject} course on {day}. Would you like me to book it?"
    "|How about {name}? It is on {day} at {start}.|We have {name}, which is on {day}. Would you like a place?",
    "none": "Sorry, there is no such course. Would you like to try a different day?"
    "|I found no course like that. Would you like to try another day?",
    "fee?": "How much is it?|What is the fee?|What does it cost?|And the price?",
    "teacher?": "Who teaches it?|Who is the teacher?|Who is the tutor?",
    "start?": "What time does it start?|When does it start?|What is the start time?",
    "room?": "Which room is it in?|Where is it held?|What is the room?",
    "fee.": "The fee is {fee}.|It costs {fee}.|The fee for {name} is {fee}.",
    "teacher.": "The teacher is {teacher}.|The teacher for {name} is {teacher}.",
    "start.": "It starts at {start}.|{name} starts at {start}.",
    "room.": "The room is {room}.|It is in {room}.",
    "book": "Please book it.|Can you sign me up?|I'd like to enrol.|Great, book that one.|I'll take it.",
    "book_for": "Please book {} places.|Book it for {} people.|Can you sign up {} of us?|I'd like {} places, please.",
    "ask_places": "How many places would you like?|How many places shall I book?",
    "places": "{}|{}, please.|{} places.|For {} people.|There are {} of us.",
    "booked": "I have booked {places} places on {name}. Your reference is {ref}."
    "|You are booked on {name} for {places} people. Your reference number is {ref}.",
    "bye": "Thanks, bye.|That's all, thank you.|Thank you!|Great, goodbye.|No, that's everything.",
    "farewell": "You are welcome. Goodbye.|Thank you, goodbye.|You're welcome. Have a good day.",
}


def table(rng):
    return [
        {
            "name": name,
            "subject": subject,
            "level": LEVELS[number // 2],
            "day": DAYS[(3 * number + offset) % 7],
            "start": rng.choice(("17:30", "18:00", "18:30", "19:00", "19:45")),
            "fee": f"£{rng.randrange(45, 130, 5)}",
            "teacher": rng.choice(TEACHERS),
            "room": f"{rng.choice(('Studio', 'Annexe'))} {rng.choice('BCDE')}",
        }
        for offset, (subject, names) in enumerate(COURSES.items())
        for number, name in enumerate(names)
    ]


class Talk:
    def __init__(self, rows, rng):
        self.rows, self.rng, self.state, self.turns = rows, rng, {}, []

    def line(self, kind, *values, **cells):
        text = self.rng.choice(LINES[kind].split("|")).format(*values, **cells)
        return (
            (text[0].upper() + text[1:])
            .replace("An b", "A b")
            .replace(" a adv", " an adv")
            .replace(" a int", " an int")
        )

    def add(self, user, system, requested=()):
        state, asked = {"course": dict(self.state)} if self.state else {}, {"course": list(requested)}
        self.turns.append({"user": user, "state": state, "requested": asked if requested else {}, "system": system})

    def matches(self):
        wishes = {slot: value for slot, value in self.state.items() if value != "dontcare" and slot != "places"}
        return [row for row in self.rows if all(row[slot].lower() == value for slot, value in wishes.items())]

    def search(self):
        """Goes on until a row is offered, and returns it."""
        rng, wanted = self.rng, self.rng.choice(self.rows)
        if rng.random() < 0.25:
            self.state["name"], user = wanted["name"].lower(), self.line("named", wanted["name"])
        else:
            self.state |= {s: wanted[s] for s, chance in (("subject", 0.75), ("level", 0.4)) if rng.random() < chance}
            words = [self.state.get("level"), self.state.get("subject"), rng.choice(("course", "class", "class"))]
            if rng.random() < 0.35:
                self.state["day"] = wanted["day"] if rng.random() < 0.6 else rng.choice(DAYS)
                words.append(f"on {self.state['day'].capitalize()}{rng.choice(('', 's'))}")
            user = self.line("open", " ".join(["a", *filter(None, words)]))
        while True:
            found = self.matches()
            if not found:
                self.add(user, self.line("none"))
                self.state["day"], user = wanted["day"], self.line("change", wanted["day"].capitalize())
            elif len(found) > 2 and (slot := next((s for s in ("subject", "level") if s not in self.state), None)):
                self.add(user, self.line(f"ask_{slot}", len(found)))
                self.state[slot] = "dontcare" if rng.random() < 0.15 else wanted[slot]
                user = self.line("any") if self.state[slot] == "dontcare" else self.line(slot, wanted[slot])
            else:
                self.add(user, self.line("offer", **found[0] | {"day": found[0]["day"].capitalize()}))
                slot, wanted = rng.choice(("subject", "level")), rng.choice(self.rows)
                if self.state.get(slot) in (None, wanted[slot]) or "day" in self.state or rng.random() < 0.7:
                    return found[0]
                self.state[slot], user = wanted[slot], self.line("change", wanted[slot])

    def run(self):
        rng, row = self.rng, self.search()
        for slot in rng.sample(("fee", "teacher", "start", "room"), rng.choice((0, 1, 1, 2))):
            self.add(self.line(f"{slot}?"), self.line(f"{slot}.", **row), [slot])
        if rng.random() < 0.65:
            places, kind = rng.choice((1, 2, 2, 3, 4, 5, 6)), "book_for"
            self.state["name"] = row["name"].lower()
            if rng.random() < 0.5:
                self.add(self.line("book"), self.line("ask_places"), ["ref"])
                kind = "places"
            self.state["places"], reference = str(places), f"EV{rng.randrange(1000, 10000)}"
            user = self.line(kind, rng.choice((places, NUMBERS[places])))
            self.add(user, self.line("booked", **row, places=places, ref=reference), ["ref"])
        self.add(self.line("bye"), self.line("farewell"))
        return self.turns


def main(folder):
    rng = Random(0)
    rows, seen = table(rng), set()
    (folder / "tables").mkdir(parents=True, exist_ok=True)
    with (folder / "tables" / "course.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
    for split, size in SIZES.items():
        lines = []
        while len(lines) < size:
            turns = Talk(rows, rng).run()
            if (text := json.dumps(turns)) not in seen:
                seen.add(text)
                lines.append(json.dumps({"id": f"{split}-{len(lines) + 1}", "turns": turns}, ensure_ascii=False))
        (folder / f"{split}.jsonl").write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
