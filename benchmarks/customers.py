"""Seeded customers who book, correct themselves, change and cancel. The ledger judges them, not the replies.

    python benchmarks/customers.py [--conversations 1000] [--split validation] [--failures]

A customer reads what is proposed, as a person would: they agree to what they want, and put the rest right.
"""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Generator
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import yaml

from uniconv_hf import Agent, AgentTurn, Conversation, Ledger
from uniconv_hf.understand.reader import Reader

WORDINGS = Path(__file__).parent / "cases" / "customers.yaml"
TODAY, BATCH, PATIENCE = date(2027, 1, 4), 32, 12
WORDS = "zero one two three four five six seven eight nine ten".split()
FIRST_NAMES = "Ama Bartek Carys Dmitri Esme Farid Grace Hiro Ines Jonah Kavya Lars Mei Noor Otis Pilar".split()
LAST_NAMES = "Abara Brandt Costa Doyle Eze Fournier Gill Haddad Ito Jansen Kowal MacLeod O'Dea Smith-Ward".split()
SLOTS = {"party": "bookpeople", "day": "bookday", "time": "booktime", "nights": "bookstay"}
NEEDS = {"restaurant": ("party", "day", "time"), "hotel": ("party", "day", "nights")}
THINGS = {"restaurant": "table", "hotel": "hotel"}
Talk = Generator[str, AgentTurn, None]


@dataclass
class Wish:
    domain: str
    name: str
    details: dict[str, object]

    def faults(self, name: str, slots: dict[str, str], day: object) -> list[str]:
        held = {kind: str(day) if kind == "day" else slots.get(SLOTS[kind]) for kind in self.details}
        return ["venue"] * (name != self.name) + [kind for kind in held if held[kind] != str(self.details[kind])]


@dataclass
class Customer:
    rng: Random
    wordings: dict[str, list[str]]
    venues: dict[str, list[str]]
    chat: Conversation
    wishes: list[Wish] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    is_patient: bool = True
    has_far_day: bool = False
    """A bare weekday could then mean the one beside that day, so they give dates."""
    unshown: int = 0
    """Bookings with a wrong detail that were made without being proposed."""

    def __post_init__(self) -> None:
        name = f"{self.rng.choice(FIRST_NAMES)} {self.rng.choice(LAST_NAMES)}"
        self.contact = {"name": name, "phone": f"07700 900{self.rng.randrange(1000):03d}"}

    def value(self, kind: str, unlike: object = None) -> object:
        rng = self.rng
        while True:
            drawn = {
                "party": rng.randint(2, 8),
                "nights": rng.randint(2, 6),
                "time": f"{rng.choice([12, 13, 18, 19, 20])}:{rng.choice(['00', '00', '30', '15'])}",
                "day": TODAY + timedelta(rng.choice([rng.randint(1, 6), rng.randint(7, 50)])),
            }[kind]
            if drawn != unlike:
                return drawn

    def said(self, kind: str, value: object) -> str:
        if kind == "party":
            assert isinstance(value, int)
            forms = [f"{value} people", f"{WORDS[value]} people", f"{WORDS[value]} of us"]
            forms += [f"2 adults and {value - 2} children"] * (value > 3) + ["me and my wife"] * (value == 2)
        elif kind == "nights":
            forms = [f"{value} nights", f"{WORDS[int(str(value))]} nights"]
        elif kind == "time":
            hour, minute = int(str(value)[:2]) % 12 or 12, str(value)[3:]
            forms = [str(value), f"{hour}:{minute}pm", f"{hour}pm" if minute == "00" else f"{hour}.{minute}"]
            forms += [f"half past {WORDS[hour]}"] if minute == "30" and hour < 11 else ["noon"] * (value == "12:00")
        else:
            assert isinstance(value, date)
            ahead = (value - TODAY).days
            self.has_far_day |= ahead >= 7
            forms = [f"on {self.dated(value)}", f"on {value:%A} {value.day} {value:%B}"]
            forms += [f"on {value:%A}"] * 3 * (ahead < 7 and not self.has_far_day) + ["tomorrow"] * 3 * (ahead == 1)
            forms += [f"in {WORDS[ahead // 7]} weeks"] if ahead in (14, 21, 28) else []
        return self.rng.choice(forms)

    def dated(self, day: date) -> str:
        nth = f"{day.day}{'th' if 3 < day.day < 21 else {1: 'st', 2: 'nd', 3: 'rd'}.get(day.day % 10, 'th')}"
        forms = [f"{day.day} {day:%B}", f"the {nth} of {day:%B}", f"{day:%B} {nth}"]
        return self.rng.choice(forms + [f"the {nth}"] * ((day - TODAY).days < 28))

    def line(self, key: str, wish: Wish, **more: str) -> str:
        values = {kind: self.said(kind, value) for kind, value in wish.details.items()}
        values |= {"name": wish.name, "thing": THINGS[wish.domain], "person": self.contact["name"]}
        return self.rng.choice(self.wordings[key]).format(**values, phone=self.contact["phone"], **more)

    def talk(self) -> Talk:
        rng = self.rng
        for domain in rng.sample(list(NEEDS), rng.choice((1, 1, 2))):
            wish = Wish(domain, rng.choice(self.venues[domain]), {kind: self.value(kind) for kind in NEEDS[domain]})
            self.wishes.append(wish)
            yield from self.pursue(wish, partial(self.request, wish))
        for _ in range(rng.choice((0, 1, 1, 2))):
            if not self.wishes:
                break
            wish, draw = rng.choice(self.wishes), rng.random()
            if draw < 0.25:
                turn = yield self.line(rng.choice(("status", "musing", "aside")), wish)
                if turn.awaiting == "confirmation":
                    yield self.line("no", wish)
            elif draw < 0.5:
                self.wishes.remove(wish)
                yield from self.cancel(wish)
            else:
                kind = rng.choice(("party", "day", *(("time", "time") if "time" in wish.details else ()), "venue"))
                if kind == "venue":
                    wish.name = rng.choice([name for name in self.venues[wish.domain] if name != wish.name])
                else:
                    wish.details[kind] = self.value(kind, wish.details[kind])
                yield from self.pursue(wish, partial(self.line, f"change_{kind}", wish), is_change=True)
        yield rng.choice(self.wordings["bye"])

    def request(self, wish: Wish) -> str:
        draw, details = self.rng.random(), wish.details
        if wish.domain == "hotel" and draw < 0.3:
            first = details["day"]
            assert isinstance(first, date)
            last = first + timedelta(int(str(details["nights"])))
            return self.line("book_hotel_range", wish, first=self.dated(first), last=self.dated(last))
        if wish.domain == "hotel":
            return self.line("book_hotel_bare" if draw > 0.8 else "book_hotel", wish)
        if draw < 0.35:
            kind = self.rng.choice(NEEDS[wish.domain])
            return self.line(
                f"book_table_corrected_{kind}", wish, wrong=self.said(kind, self.value(kind, details[kind]))
            )
        return self.line("book_table" + ("_bare" if draw > 0.85 else "_partial" if draw > 0.7 else ""), wish)

    def pursue(self, wish: Wish, again: Callable[[], str], is_change: bool = False) -> Talk:
        """Until it is booked, answering each question. Where a reply leads nowhere, they ask once more only."""
        was_shown, message = False, again()
        for _ in range(PATIENCE):
            turn = yield message
            if turn.booking:
                made = next(b for b in self.chat.record.bookings if b.values.get("ref") == turn.booking["ref"])
                self.unshown += not was_shown and bool(wish.faults(made.row["name"], made.details, made.date))
                return
            proposal = next((act for act in self.chat.record.acts if act.kind == "Propose"), None)
            was_shown, kinds = proposal is not None, {slot: kind for kind, slot in SLOTS.items()}
            if proposal and proposal.domain == wish.domain and bool(proposal.replaces) == is_change:
                faults = wish.faults(proposal.row["name"], proposal.details, proposal.date)
                faults += ["name"] * any(value != self.contact[key] for key, value in proposal.contact.items())
                key = "yes" if not faults else "no" if faults[0] == "venue" else f"fix_{faults[0]}"
            elif turn.awaiting in kinds and turn.domain == wish.domain and kinds[turn.awaiting] in wish.details:
                key = "aside" if self.rng.random() < 0.05 else f"give_{kinds[turn.awaiting]}"
            elif turn.awaiting in self.contact:
                key = self.rng.choice((f"give_{turn.awaiting}", "give_name_and_phone"))
            elif turn.awaiting in ("booking", "confirmation"):
                key = "which" if turn.awaiting == "booking" else "no"
            elif any(act.kind == "Invite" and not act.columns for act in self.chat.record.acts):
                key = "yes" if (turn.offered or {}).get("name") == wish.name and not is_change else "no"
            elif self.is_patient:
                self.is_patient, message = False, again()
                continue
            else:
                return
            message = self.line(key, wish)

    def cancel(self, wish: Wish) -> Talk:
        message = self.line("cancel", wish)
        for _ in range(PATIENCE):
            turn = yield message
            asked = [b.domain for act in self.chat.record.acts if act.kind == "ProposeCancel" for b in act.bookings]
            if turn.awaiting not in ("booking", "confirmation"):
                return
            message = self.line(
                "which" if turn.awaiting == "booking" else "yes" if asked == [wish.domain] else "no", wish
            )

    def is_served(self, entries: list) -> bool:
        live = {entry.domain: entry for entry in entries if not entry.cancelled}
        if sum(not entry.cancelled for entry in entries) != len(self.wishes) or live.keys() != {
            w.domain for w in self.wishes
        }:
            return False
        return not any(
            wish.faults((e := live[wish.domain]).what, e.slots, e.date) or e.contact.items() - self.contact.items()
            for wish in self.wishes
        )


def simulate(base: Agent, count: int, split: str, shows_failures: bool = False) -> dict[str, float]:
    """Every second batch of customers also has to give a name and a phone number."""
    wordings, tally = yaml.safe_load(WORDINGS.read_text(encoding="utf-8"))[split], Counter()
    venues = {domain: [row["name"] for row in base.database.rows(domain)] for domain in NEEDS}
    with TemporaryDirectory() as folder:
        ledger, size = Ledger(Path(folder) / "ledger"), min(BATCH, (count + 1) // 2)
        parts = base.network, None, base.database, ledger.book
        agents = [
            Agent(*parts, today=TODAY, reader=base.reader, cancel=ledger.cancel, contact=c)
            for c in ((), ("name", "phone"))
        ]
        for first in range(0, count, size):
            agent = agents[first // size % 2]
            customers = [
                Customer(Random(f"{split} {number}"), wordings, venues, agent.conversation(id=str(number)))
                for number in range(first, min(first + size, count))
            ]
            going = [(customer, talk := customer.talk(), next(talk)) for customer in customers]
            while going:
                turns = agent.say([customer.chat for customer, *_ in going], [message for *_, message in going])
                later = []
                for (customer, talk, message), turn in zip(going, turns, strict=True):
                    customer.lines.append(f"> {message}\n  {turn.reply}")
                    try:
                        later.append((customer, talk, talk.send(turn)))
                    except StopIteration:
                        continue
                going = later
            entries = ledger.entries()
            for customer in customers:
                is_served = customer.is_served([e for e in entries if e.conversation_id == customer.chat.record.id])
                tally.update(served=is_served, unshown=customer.unshown, turns=len(customer.lines))
                tally.update({"asked again": not customer.is_patient})
                if shows_failures and (customer.unshown or not is_served):
                    print(customer.wishes, f"unshown: {customer.unshown}", *customer.lines, "", sep="\n")
    return {"conversations": count, **tally, "served %": round(100 * tally["served"] / count, 1)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--conversations", type=int, default=1000)
    parser.add_argument("--split", choices=["validation", "test"], default="test")
    parser.add_argument("--failures", action="store_true", help="Of the validation split alone.")
    parser.add_argument("--runtime", default="auto", help="auto, torch or onnx")
    parser.add_argument("--reader", help="Default: the packaged one.")
    options = parser.parse_args()
    if options.failures and options.split == "test":
        parser.error("The test split's failures are not shown, so that nothing is tuned on them.")
    base = Agent.from_pretrained(runtime=options.runtime)
    base.reader = Reader.from_pretrained(options.reader, base.runtime) if options.reader else base.reader
    print(json.dumps(simulate(base, options.conversations, options.split, options.failures)))


if __name__ == "__main__":
    main()
