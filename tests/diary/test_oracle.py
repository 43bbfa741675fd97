"""Many customers share one diary, and a brute-force oracle that shares no code with the product judges every turn.

The oracle has each business written out again by hand, and counts five minutes at a time.
"""

import random
from collections import Counter
from datetime import date, datetime, time, timedelta

import pytest
from businesses import NOW, Business
from desk import wish

from uniconv_hf.agent.acts import Openings
from uniconv_hf.agent.moves import Affirm, Book, Cancel, Change, Free, TakeUp

CUSTOMERS, TICK = 60, timedelta(minutes=5)
SERVICES = {
    "Cut and Finish": (60, ["Nadia", "Owen", "Bea"]),
    "Child's Cut": (20, ["Owen", "Bea"]),
    "Root Colour": (75, ["Nadia", "Imogen"]),
    "Balayage": (180, ["Imogen"]),
}
WORKS = {"Nadia": (1, 2, 3, 4), "Bea": (2, 3, 4, 5), "Owen": (1, 3, 5), "Imogen": (1, 4, 5)}
HOURS = {
    "salon": {1: [(9, 17.5)], 2: [(9, 17.5)], 3: [(10, 20)], 4: [(9, 18)], 5: [(8.5, 16)]},
    "rooms": {day: [(8, 18)] for day in range(5)} | {5: [(9, 13)]},
    "bistro": {day: [(12, 15), (18, 22)] for day in (1, 2, 3)}
    | {4: [(12, 15), (18, 24)], 5: [(0, 1), (12, 15), (18, 24)], 6: [(0, 1)]},
}
CLOSED = {"salon": {date(2027, 1, 19), date(2027, 1, 20)}, "guesthouse": {date(2027, 1, 14)}}
SEATS = {"Long table": 8, "Window table": 2, "Corner table": 4}
PLACES = {("Pottery", 6): 5, ("Pottery", 13): 3, ("Weaving", 6): 4}


def ticks(start, end):
    return [start + step * TICK for step in range((end - start) // TICK)]


class Oracle:
    def __init__(self, name, entries):
        self.name, self.load = name, Counter()
        for entry in entries:
            size = int(entry.slots["people"]) if name == "classes" else 1
            self.load.update({(entry.resource, tick): size for tick in ticks(entry.start, entry.end)})

    def allows(self, resource, start, wished):
        name, party = self.name, int(wished.get("people", 1))
        minutes = {"bistro": 90, "classes": 60}.get(name) or 60 * int(wished.get("hours", 0))
        minutes = minutes or 1440 * int(wished.get("nights", 0)) or SERVICES[wished["service"]][0]
        if start < (datetime.combine(NOW, time()) if name == "guesthouse" else NOW):
            return False
        if name == "salon" and not (resource in SERVICES[wished["service"]][1] and start.weekday() in WORKS[resource]):
            return False
        if name == "bistro" and party > SEATS[resource]:
            return False
        room = PLACES.get((resource, start.day), 0) - party if name == "classes" else 0
        for tick in ticks(start, start + timedelta(minutes=minutes)):
            spans = HOURS[name].get(tick.weekday(), []) if name in HOURS else [(0, 24)]
            is_open = any(first <= tick.hour + tick.minute / 60 < last for first, last in spans)
            if not is_open or tick.date() in CLOSED.get(name, ()) or self.load[resource, tick] > room:
                return False
        return True


def drawn(name, draw):
    """A wish, and the resources that would meet it."""
    day = str(date(2027, 1, draw.choice([4, 5, 5, 7, 8, 8, 8, 9, 10, 19])))
    clock = f"{draw.randint(8, 19):02}:{draw.choice(['00', '00', '15', '30'])}"
    if name == "salon":
        service, person = draw.choice([*SERVICES]), draw.choice([*WORKS, None, None, None])
        wished = {"service": service, "date": day, "time": clock}
        return wished | ({"stylists": person} if person else {}), [person] if person else [*WORKS]
    if name == "bistro":
        clock = draw.choice(["12:00", "13:30", "14:00", "18:00", "19:00", "20:15", "21:00", "23:30"])
        return {"people": str(draw.randint(1, 9)), "date": day, "time": clock}, [*SEATS]
    if name == "classes":
        kind, day = draw.choice([*PLACES, ("Pottery", 4), ("Printing", 7)])
        return {"class": kind, "date": f"2027-01-{day:02}", "people": str(draw.randint(1, 3))}, [kind]
    if name == "rooms":
        room = draw.choice(["Oak", "Elm"])
        return {"room": room, "date": day, "time": clock, "hours": str(draw.randint(1, 3))}, [room]
    room = draw.choice(["Attic", "Garden"])
    return {"room": room, "date": f"2027-01-{draw.randint(4, 28):02}", "nights": str(draw.randint(1, 3))}, [room]


def start_of(name, wished):
    hour = {"04": "10:00", "07": "11:00"}.get(wished["date"][-2:], "18:00") if name == "classes" else "00:00"
    return datetime.fromisoformat(f"{wished['date']} {wished.get('time', hour)}")


@pytest.mark.parametrize("name", ["salon", "rooms", "bistro", "guesthouse", "classes"])
def test_all_that_is_booked_or_offered_is_free_and_nothing_free_is_refused(tmp_path, name):
    business, draw, seen = Business(tmp_path, name), random.Random(name), Counter()

    def standing(but=None):
        return [e for e in business.ledger.entries() if not e.cancelled and e.conversation_id != but]

    def attempt(desk, wished, resources, moves):
        oracle, start = Oracle(name, standing(but=desk.record.id)), start_of(name, wished)
        is_free = any(oracle.allows(resource, start, wished) for resource in resources)
        turn = desk.turn(moves)
        offer = desk.act(Openings)
        assert (turn.awaiting == "confirmation") == is_free, (wished, turn.reply)
        for one in offer.openings if offer else ():
            resource = one.person or one.row[business.plan.spec.key]
            assert oracle.allows(resource, one.start, wished), (wished, turn.reply)
        if offer:
            at = draw.randrange(len(offer.openings))
            start, turn = offer.openings[at].start, desk.turn(TakeUp(at))
        if is_free or offer:
            assert desk.turn(Affirm()).booking, (wished, turn.reply, desk.reply)
            [own] = [entry for entry in standing() if entry.conversation_id == desk.record.id]
            assert (own.start, oracle.allows(own.resource, start, wished)) == (start, True)
        seen["free" if is_free else "refused"] += 1
        return is_free

    for _ in range(CUSTOMERS):
        desk, (wished, resources) = business.customer(), drawn(name, draw)
        moves = wish(**{slot: value.lower() for slot, value in wished.items()})
        if "time" in wished:
            asker, midnight = business.customer(), datetime.fromisoformat(wished["date"])
            oracle, starts = Oracle(name, standing()), ticks(midnight, midnight + timedelta(1))
            asker.say([move for move in moves if move.condition.column != "time"], Free())
            has_room = any(oracle.allows(resource, start, wished) for resource in resources for start in starts)
            offer = asker.act(Openings)
            assert bool(offer and offer.why == "free") == has_room, (wished, asker.reply)
        if not attempt(desk, wished, resources, [*moves, Book(is_plain=False)]):
            continue
        if "time" in wished and draw.random() < 0.3:
            wished["time"] = f"{start_of(name, wished) + timedelta(minutes=15):%H:%M}"
            attempt(desk, wished, resources, [*wish(time=wished["time"]), Change()])
        elif draw.random() < 0.3:
            desk.say(Cancel())
            desk.say(Affirm())
    assert min(seen["free"], seen["refused"]) >= 3
