"""A small invented corpus in MultiWOZ's layouts, for tests of readers and of tiny models."""

import json
import re
import zipfile
from pathlib import Path


def _venues(columns, *rows):
    """Rows with a numbered address, phone and postcode."""
    return [
        dict(zip(columns, cells, strict=True))
        | {"address": f"{number} heron street", "phone": f"01632960{number:03d}", "postcode": f"zz{number}ab"}
        for number, *cells in rows
    ]


def _train(id, departure, destination, day, leaves, arrives):
    columns = ("trainID", "departure", "destination", "day", "leaveAt", "arriveBy", "duration", "price")
    return dict(
        zip(columns, (id, departure, destination, day, leaves, arrives, "40 minutes", "8.20 pounds"), strict=True)
    )


TABLES = {
    "restaurant": _venues(
        ("name", "food", "pricerange", "area"),
        (11, "amber spoon", "italian", "cheap", "centre"),
        (12, "paper crane", "chinese", "moderate", "north"),
        (13, "saffron loft", "indian", "expensive", "south"),
        (14, "otter pantry", "british", "cheap", "west"),
    ),
    "hotel": _venues(
        ("name", "type", "pricerange", "area", "stars", "parking", "internet"),
        (21, "linnet lodge", "guesthouse", "cheap", "north", "3", "yes", "yes"),
        (22, "marlow court", "hotel", "expensive", "centre", "4", "no", "yes"),
        (23, "teasel cottage", "guesthouse", "moderate", "east", "2", "yes", "no"),
    ),
    "attraction": _venues(
        ("name", "type", "area", "entrance fee", "openhours"),
        (31, "clockwork gallery", "museum", "centre", "free", "?"),
        (32, "bramble meadow", "park", "south", "free", "?"),
        (33, "lantern stage", "theatre", "west", "4 pounds", "10:00 to 17:00"),
    ),
    "train": [
        _train("TR1001", "wrenmouth", "oxbury", "monday", "09:15", "09:55"),
        _train("TR1002", "oxbury", "wrenmouth", "friday", "13:30", "14:10"),
        _train("TR1003", "wrenmouth", "larkfield", "sunday", "17:45", "18:25"),
        _train("TR1001", "wrenmouth", "oxbury", "tuesday", "23:40", "24:20"),
    ],
}

_SLOTS = {
    "restaurant": ("food pricerange name area", "time day people"),
    "hotel": ("name area parking pricerange stars internet type", "stay day people"),
    "attraction": ("type name area", ""),
    "train": ("leaveAt destination day arriveBy departure", "people"),
    "taxi": ("leaveAt destination departure arriveBy", ""),
}
_DAYS = ("monday", "wednesday", "saturday")
_FOLDERS = {"2.0": "MULTIWOZ2 2", "2.1": "MultiWOZ_2.1", "2.4": "MULTIWOZ2.4"}


class Script:
    """One dialogue, written turn by turn in the form of an entry of 2.1's data.json."""

    def __init__(self):
        self.goal = {domain: {} for domain in (*_SLOTS, "police", "hospital")}
        self.log = []
        self.metadata = {
            domain: {"semi": dict.fromkeys(semi.split(), ""), "book": {"booked": []} | dict.fromkeys(book.split(), "")}
            for domain, (semi, book) in _SLOTS.items()
        }

    def set(self, domain, part="semi", **values):
        self.metadata[domain][part] |= values
        self.goal[domain].setdefault("info" if part == "semi" else "book", {}).update(values)

    def book(self, domain, **booking):
        self.metadata[domain]["book"]["booked"].append(booking)

    def say(self, user, system, act, **values):
        """`values` are the act's slots: each fills its `{Slot}` in the reply and is marked by a span."""
        spans = []
        for slot, value in values.items():
            start = len(_tokens(system.partition(f"{{{slot}}}")[0].format(**values)))
            spans.append([act, slot, value, start, start + len(_tokens(value)) - 1])
        self.log.append({"text": user, "metadata": {}})
        self.log.append(
            {
                "text": system.format(**values),
                "metadata": json.loads(json.dumps(self.metadata)),
                "dialog_act": {act: [list(pair) for pair in values.items()] or [["none", "none"]]},
                "span_info": spans,
            }
        )

    def entry(self):
        return {"goal": self.goal | {"message": ["An invented errand."]}, "log": self.log}


def _tokens(text):
    return re.findall(r"\w+(?:[:.]\d+)?|\S", text)


def _pick(domain, number):
    return TABLES[domain][number % 3]


def _restaurant(script, number):
    row, day, people = _pick("restaurant", number), _DAYS[number % 3], str(2 + number % 4)
    script.set("restaurant", food=row["food"], area=row["area"])
    script.say(
        f"Find me a restaurant with {row['food']} food in the {row['area']}.",
        "You could try {Name}, which cooks {Food} food.",
        "Restaurant-Recommend",
        Name=row["name"],
        Food=row["food"],
    )
    script.set("restaurant", "book", people=people, day=day, time="18:30")
    script.book("restaurant", name=row["name"], reference=f"RS{number:02d}K7QX")
    script.say(
        f"Book it for {people} people at 18:30 on {day}.",
        "The table is yours, under reference {Ref}.",
        "Booking-Book",
        Ref=f"RS{number:02d}K7QX",
    )


def _hotel(script, number):
    row, day, nights = _pick("hotel", number), _DAYS[number % 3], str(2 + number % 3)
    script.set("hotel", pricerange=row["pricerange"])
    script.say(f"Find me a {row['pricerange']} place to stay.", "Which area suits you?", "Hotel-Request")
    script.set("hotel", area=row["area"])
    script.say(
        f"Somewhere in the {row['area']}.",
        "You could try {Name}, which has {Stars} stars.",
        "Hotel-Recommend",
        Name=row["name"],
        Stars=row["stars"],
    )
    script.set("hotel", "book", people="2", day=day, stay=nights)
    script.book("hotel", name=row["name"], reference=f"HT{number:02d}M4ZP")
    script.say(
        f"Book it for 2 people and {nights} nights from {day}.",
        "The room is yours, under reference {Ref}.",
        "Booking-Book",
        Ref=f"HT{number:02d}M4ZP",
    )


def _attraction(script, number):
    row = _pick("attraction", number)
    script.set("attraction", type=row["type"])
    script.goal["attraction"]["reqt"] = ["phone", "postcode"]
    script.say(
        f"Find me a {row['type']} to wander round.",
        "You could try {Name}, over in the {Area}.",
        "Attraction-Recommend",
        Name=row["name"],
        Area=row["area"],
    )
    script.say(
        "Tell me its phone number and postcode.",
        "Ring them on {Phone}. Their postcode is {Post}.",
        "Attraction-Inform",
        Phone=row["phone"],
        Post=row["postcode"],
    )


def _journey(script, number):
    row = _pick("train", number)
    script.set("train", departure=row["departure"], destination=row["destination"], day=row["day"], leaveAt="09:00")
    script.goal["train"]["reqt"] = ["price"]
    script.say(
        f"Find me a train from {row['departure']} to {row['destination']} on {row['day']} after 09:00.",
        "You could take {Id}, which leaves at {Leave}.",
        "Train-Inform",
        Id=row["trainID"],
        Leave=row["leaveAt"],
    )
    script.set("train", "book", people="1")
    script.book("train", trainID=row["trainID"], reference=f"TN{number:02d}B9WD")
    script.say(
        "Book 1 ticket and tell me the price.",
        "The seat is yours for {Ticket}, under reference {Ref}.",
        "Train-OfferBooked",
        Ticket=row["price"],
        Ref=f"TN{number:02d}B9WD",
    )


def _taxi(script, number):
    start, end = _pick("hotel", number)["name"], _pick("restaurant", number)["name"]
    script.set("taxi", departure=start, destination=end, leaveAt="17:15")
    script.goal["taxi"]["reqt"] = ["car type", "phone"]
    script.book("taxi", type="blue skoda", phone="07700900123")
    script.say(
        f"Send a taxi from {start} to {end} at 17:15, and tell me the car type and phone number.",
        "A {Car} will fetch you. Ring the driver on {Phone}.",
        "Taxi-Inform",
        Car="blue skoda",
        Phone="07700900123",
    )


_ERRANDS = [[_restaurant], [_hotel], [_attraction], [_journey], [_restaurant, _taxi], [_attraction, _journey]]
_HELD_OUT_ERRANDS = [[_restaurant, _taxi], [_hotel], [_attraction, _journey]]


def _dialogues(prefix, errands, first):
    dialogues = {}
    for number, parts in enumerate(errands, first):
        script = Script()
        for part in parts:
            part(script, number + number // len(_ERRANDS))
        script.say("Thanks, that settles it.", "Have a fine day in town.", "general-bye")
        dialogues[f"{prefix}{number:04d}.json"] = script.entry()
    return dialogues


def corpus_files(layout="2.1", splits=None):
    """Each file's name and text. `splits` maps a split to its entries of data.json, and replaces the usual ones."""
    splits = splits or {
        "train": _dialogues("TRN", _ERRANDS * 2, 0),
        "validation": _dialogues("VAL", _HELD_OUT_ERRANDS, 12),
        "test": _dialogues("TST", _HELD_OUT_ERRANDS, 16),
    }
    data = json.loads(json.dumps({id: entry for entries in splits.values() for id, entry in entries.items()}))
    ending = "txt" if layout == "2.1" else "json"
    files = {f"{domain}_db.json": json.dumps(rows) for domain, rows in TABLES.items()}
    files["taxi_db.json"] = '["taxi_colors" : ["blue"]'
    files["hospital_db.json"] = '# wards\n[{"department": "feet"}]'
    files[f"valListFile.{ending}"] = "".join(f"{id}\n" for id in splits.get("validation", ()))
    files[f"testListFile.{ending}"] = "".join(f"{id}\n" for id in splits.get("test", ()))
    if layout != "2.1":
        acts = {}
        for id, entry in data.items():
            for number, reply in enumerate(entry["log"][1::2], 1):
                reply.pop("span_info", None)
                acts.setdefault(id.removesuffix(".json"), {})[number] = reply.pop("dialog_act", "No Annotation")
        files["dialogue_acts.json"] = json.dumps(acts)
    return files | {"data.json": json.dumps(data)}


def write_corpus(path, layout="2.1", files=None):
    """Writes 12 training, 3 validation and 3 test dialogues, or else `files`, as a zip archive. Returns its path."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in (files or corpus_files(layout)).items():
            archive.writestr(f"{_FOLDERS[layout]}/{name}", text)
            archive.writestr(f"__MACOSX/{_FOLDERS[layout]}/._{name}", b"\x00\x05\x16\x07")
    return path
