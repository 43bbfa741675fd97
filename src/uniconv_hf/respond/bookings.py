"""Plain sentences about bookings. Each states every detail, with the day as a full date."""

from uniconv_hf.agent import acts as a
from uniconv_hf.agent.booked import Booked
from uniconv_hf.decide.details import limits
from uniconv_hf.decide.situation import Situation
from uniconv_hf.diary.hours import days_in
from uniconv_hf.diary.plan import is_whole_days
from uniconv_hf.language.dates import in_words
from uniconv_hf.query.english import listed
from uniconv_hf.respond.describing import Writer
from uniconv_hf.respond.filling import fill_part
from uniconv_hf.respond.sentence import Sentence
from uniconv_hf.schema import REFERENCE
from uniconv_hf.tables import Database

_STANDING = {("booked", True): "cancel_failed", ("booked", False): "booked"}
"""The other sentences are named after the status."""


class BookingWords:
    def __init__(self, situation: Situation, database: Database) -> None:
        self._situation, self._database = situation, database
        self._write = Writer(situation.domain, database)

    def words(self, act: a.AskContact | a.Which | a.ProposeCancel | a.Standing | a.Handed) -> list[Sentence]:
        write = self._write
        match act:
            case a.AskContact():
                return [write.say(f"ask_{act.field}")]
            case a.Which():
                return [
                    write.say(
                        "which_booking", purpose=act.purpose, bookings=" , or ".join(map(self._earlier, act.bookings))
                    )
                ]
            case a.ProposeCancel():
                return [write.say("propose_cancel", bookings=" , and ".join(map(self._earlier, act.bookings)))]
            case a.Handed():
                return [] if act.note else [write.say("handed")]
            case a.Standing():
                status, reason = act.booking.status, act.reason.rstrip(". ")
                name = _STANDING.get((status, act.is_new), status + "_now" * act.is_new)
                sentences = [write.say(name, booking=self._earlier(act.booking))]
                sentences += [write.sentence(f"{write.verbatim(reason)} .")] if reason.strip(". ") else []
                return sentences + [write.say("retry")] * (status == "unknown")

    def booked(self, act: a.Confirm) -> Sentence:
        write = Writer(act.domain, self._database)
        subject, told = self._subject(write, act, f"your {write.schema.noun(act.domain)}")
        sentence = write.say("booked", told if act.domain == self._situation.domain else (), booking=subject)
        sentence.confirms, sentence.domain = True, act.domain
        return sentence

    def proposal(self, act: a.Propose) -> list[Sentence]:
        write = self._write
        subject, told = self._subject(write, act, f"a {write.schema.noun(act.domain)}")
        if act.replaces:
            old = act.replaces.values.get(REFERENCE)
            return [write.say("propose_change", told, reference=write.verbatim(old) if old else "", booking=subject)]
        return [*[write.say("further_booking")] * act.has_earlier, write.say("propose", told, booking=subject)]

    def fault(self, act: a.NotUnderstood) -> list[Sentence]:
        """Why a booking cannot have a value, or what it can have."""
        write, slot = self._write, self._write.slots.get(act.column or "")
        said, (least, most) = write.verbatim(act.text), map(write.verbatim, limits(slot))
        if act.fault == "past":
            return [write.say("past", said=said)]
        if act.fault == "two_dates":
            return [write.say("two_dates", words=write.verbatim(f'"{act.text}"'))]
        if slot and act.column and slot.filter == "none" and slot.kind in ("count", "time"):
            name = "out_of_bounds" if act.fault else "bounds"
            return [write.say(name, said=said, label=write.label(act.column), least=least, most=most)]
        return [write.say("too_far_ahead", said=said, least=least, most=most)] if act.fault else []

    def described(self, booked: Booked) -> str:
        """A booking of any domain, with its reference, as finished text."""
        write = Writer(booked.domain, self._database)
        text, _ = self._subject(write, booked, f"your {write.schema.noun(booked.domain)}")
        text += f" ( reference {write.verbatim(booked.values[REFERENCE])} )" if REFERENCE in booked.values else ""
        return fill_part(write.sentence(text), text, booked.domain, self._database)

    def _earlier(self, booked: Booked) -> str:
        return self._write.verbatim(self.described(booked))

    def _held(self, write: Writer, booking: a.Propose | a.Confirm | Booked, told: dict[str, str]) -> list[str]:
        """What the diary settled and no detail says: which of its namesakes the row is, the person, and its time."""
        hold, row, slots = booking.hold, booking.row or {}, write.slots
        assert hold is not None
        is_code = slots[str(write.schema.domains[write.domain].key)].kind == "code"
        telling = [*hold.limit.apart, *(write.schema.domains[write.domain].shown if is_code else ())]
        cells = [
            c
            for c in dict.fromkeys(telling)
            if c in row and c in slots and c not in told and slots[c].kind not in ("date", "time")
        ]
        cells = [c for c in cells if not (booking.date and days_in(row[c]))]
        parts = [f"( {' , '.join(write.cell(column, row) for column in cells)} )"] if cells else []
        parts += [f"with {write.verbatim(hold.person)}"] if hold.person else []
        if hold.start and not is_whole_days(hold) and all(slots[slot].kind != "time" for slot in told):
            parts.append(f"at {write.verbatim(f'{hold.start:%H:%M}')}")
        return parts

    def _subject(self, write: Writer, booking: a.Propose | a.Confirm | Booked, otherwise: str) -> tuple[str, list[str]]:
        """A booking's row and every detail, and the slots that this tells."""
        spec, row = write.schema.domains[write.domain], booking.row or {}
        apart = self._situation.tells_apart if row == self._situation.row else []
        particulars = {slot: row[slot] for slot in (*spec.needs, *apart) if slot in row} | booking.details
        if booking.hold and booking.hold.start:
            particulars = {s: v for s, v in particulars.items() if s not in row or spec.slots[s].kind != "date"}
        day = in_words(booking.date) if booking.date else ""
        if day and spec.day_slot in particulars and spec.slots[spec.day_slot].kind != "date":
            particulars[spec.day_slot] = day
        starts = [
            s
            for s, slot in spec.slots.items()
            if (slot.kind, slot.filter) == ("time", "at_least") and s in row and s not in particulars
        ]
        parts = [write.name(row) if row else otherwise, *(f"at {write.value(slot, row[slot])}" for slot in starts)]
        parts += self._held(write, booking, particulars) if booking.hold else []
        parts += [
            write.phrases(particulars),
            f"on {write.verbatim(day)}" if day and spec.day_slot not in particulars else "",
        ]
        if contact := booking.contact:
            labels = {"name": "in the name of", "phone": "phone", "email": "email"}
            parts.append(
                f", {listed([f'{labels[field]} {write.verbatim(value)}' for field, value in contact.items()])}"
            )
        return " ".join(parts), [*particulars, *starts, *([str(spec.key)] if row else [])]
