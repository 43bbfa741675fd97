"""What the question at the end of a reply asks for, whether the generator wrote it or a corpus did."""

import re

from uniconv_hf.agent import english
from uniconv_hf.agent.acts import Invite, Prompt, Request
from uniconv_hf.language.text import PLACEHOLDER
from uniconv_hf.schema import REFERENCE, Domain


def cued_slots(text: str, spec: Domain) -> list[str]:
    """The slots that a sentence speaks of in words."""
    words = PLACEHOLDER.sub("_", text)
    return [name for name, slot in spec.slots.items() if slot.cue and re.search(slot.cue, words)]


def asked_slots(question: str, spec: Domain) -> list[str]:
    """A word like "leave" is a cue for a place and for a time, so the question word decides."""
    slots = []
    for part in english.NEXT_QUESTION.split(question) if english.ASKS_FOR_A_VALUE.search(question) else ():
        where, when = english.ASKS_WHERE.search(part), english.ASKS_WHEN.search(part)
        other = "time" if where and not when else "place" if when and not where else None
        slots += [
            name for name in cued_slots(part, spec) if spec.slots[name].tracked and spec.slots[name].kind != other
        ]
    return list(dict.fromkeys(slots))


def is_detail(slot: str, spec: Domain) -> bool:
    """Whether it belongs to a booking, and not to a search."""
    return spec.slots[slot].tracked and not (spec.key and spec.slots[slot].filters)


def question_act(question: str, domain: str, spec: Domain, known: dict[str, str]) -> Request | Invite | Prompt | None:
    """`question` is in lower case, and `known` is the domain's part of the state."""
    asked = asked_slots(question, spec)
    if asked := [slot for slot in asked if slot not in known] or asked:
        return Request(domain=domain, column=asked[0], for_booking=is_detail(asked[0], spec))
    if english.ANYTHING_ELSE.search(question) and not english.ABOUT_BOOKING.search(question):
        return Prompt(domain=domain)
    if english.ABOUT_BOOKING.search(question):
        return Invite(domain=domain) if spec.booking is not None else None
    facts = [name for name, slot in spec.slots.items() if not slot.tracked and name not in (REFERENCE, spec.key)]
    offered = [name for name in cued_slots(question, spec) if name in facts]
    if english.OFFERS_TO_TELL.search(question) and facts and (offered or english.MORE_ABOUT_IT.search(question)):
        return Invite(domain=domain, columns=offered or facts)
    return None
