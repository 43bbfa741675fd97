"""Plain sentences about bookings. Each states every detail, with the day as a full date."""

from uniconv_hf.agent import acts as a
from uniconv_hf.agent.booked import Booked
from uniconv_hf.agent.decide.details import limits
from uniconv_hf.agent.decide.situation import Situation
from uniconv_hf.agent.respond.describing import Writer, listed
from uniconv_hf.agent.respond.filling import fill
from uniconv_hf.agent.respond.sentence import Sentence
from uniconv_hf.database import Database
from uniconv_hf.dates import in_words
from uniconv_hf.schema import REFERENCE

_ASKING = {
    "name": "what name should i put it under ?",
    "phone": "what is your phone number ?",
    "email": "what is your email address ?",
}
_STANDING = {
    ("booked", True): "sorry , i could not cancel {} , so that booking still stands .",
    ("booked", False): "i have booked {} .",
    ("cancelled", True): "i have cancelled {} .",
    ("cancelled", False): "{} is cancelled .",
    ("unknown", True): "sorry , i could not confirm the booking of {} : i don't know whether it was made .",
    ("unknown", False): "i don't know whether {} was booked , as the result is unknown .",
    ("cancel_unknown", True): "sorry , i don't know whether {} was cancelled , so it may still stand .",
    ("cancel_unknown", False): "i don't know whether {} was cancelled , so it may still stand .",
}


class BookingWords:
    def __init__(self, situation: Situation, database: Database) -> None:
        self._situation, self._database = situation, database
        self._write = Writer(situation.domain, database)

    def words(self, act: a.AskContact | a.Which | a.ProposeCancel | a.Standing | a.Handed) -> list[Sentence]:
        write = self._write
        match act:
            case a.AskContact():
                return [write.sentence(_ASKING[act.field])]
            case a.Which():
                options = " , or ".join(map(self._earlier, act.bookings))
                return [write.sentence(f"which booking would you like to {act.purpose} : {options} ?")]
            case a.ProposeCancel():
                return [write.sentence(f"shall i cancel {' , and '.join(map(self._earlier, act.bookings))} ?")]
            case a.Handed():
                return [] if act.note else [write.sentence("i have passed you to a person .")]
            case a.Standing():
                text = _STANDING[act.booking.status, act.is_new].format(self._earlier(act.booking))
                again = "a retry will not book it twice , so shall i try again ?" * (act.booking.status == "unknown")
                parts = (text, write.verbatim(act.reason.rstrip(". ")) + " ." if act.reason.strip(". ") else "", again)
                return [write.sentence(part) for part in parts if part]

    def booked(self, act: a.Confirm) -> Sentence:
        write = Writer(act.domain, self._database)
        subject, told = self._subject(write, act, f"your {write.schema.noun(act.domain)}")
        sentence = write.sentence(f"i have booked {subject} .", told if act.domain == self._situation.domain else ())
        sentence.confirms, sentence.domain = True, act.domain
        return sentence

    def proposal(self, act: a.Propose) -> list[Sentence]:
        write = self._write
        subject, told = self._subject(write, act, f"a {write.schema.noun(act.domain)}")
        if act.replaces:
            old = act.replaces.values.get(REFERENCE)
            return [
                write.sentence(f"shall i change your booking {write.verbatim(old) if old else ''} to {subject} ?", told)
            ]
        warning = write.sentence("this would be a further booking , and any earlier one would still stand .")
        return [*[warning] * act.has_earlier, write.sentence(f"shall i book {subject} ?", told)]

    def fault(self, act: a.NotUnderstood) -> list[Sentence]:
        """Why a booking cannot have a value, or what it can have."""
        write, slot = self._write, self._write.slots.get(act.column or "")
        said, (least, most) = write.verbatim(act.text), map(write.verbatim, limits(slot))
        if act.fault == "past":
            return [write.sentence(f"{said} is in the past .")]
        if act.fault == "two_dates":
            quoted = write.verbatim(f'"{act.text}"')
            return [write.sentence(f"the day and the date in {quoted} do not agree .")]
        if slot and act.column and slot.filter == "none" and slot.kind in ("count", "time"):
            rule = f"the {write.label(act.column)} must be from {least} to {most} ."
            return [write.sentence(f"i cannot book {said} : {rule}" if act.fault else rule)]
        return (
            [write.sentence(f"i cannot book {said} : it must be from {least} to {most} days ahead .")]
            if act.fault
            else []
        )

    def _earlier(self, booked: Booked) -> str:
        """A placeholder for a booking of any domain, with its reference."""
        write = Writer(booked.domain, self._database)
        subject, _ = self._subject(write, booked, f"your {write.schema.noun(booked.domain)}")
        reference = f" ( reference {write.verbatim(booked.values[REFERENCE])} )" if REFERENCE in booked.values else ""
        text = fill(write.sentence(f"x {subject}{reference} ."), booked.domain, self._database)
        return self._write.verbatim(text[2:-1])

    def _subject(self, write: Writer, booking: a.Propose | a.Confirm | Booked, otherwise: str) -> tuple[str, list[str]]:
        """A booking's row and every detail, and the slots that this tells."""
        spec, row = write.schema.domains[write.domain], booking.row or {}
        apart = self._situation.tells_apart if row == self._situation.row else []
        particulars = {slot: row[slot] for slot in (*spec.needs, *apart) if slot in row} | booking.details
        day = in_words(booking.date) if booking.date else ""
        if day and spec.day_slot in particulars and spec.slots[spec.day_slot].kind != "date":
            particulars[spec.day_slot] = day
        starts = [
            s
            for s, slot in spec.slots.items()
            if (slot.kind, slot.filter) == ("time", "at_least") and s in row and s not in particulars
        ]
        parts = [write.name(row) if row else otherwise, *(f"at {write.value(slot, row[slot])}" for slot in starts)]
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
