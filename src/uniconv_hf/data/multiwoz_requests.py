"""Derives what a MultiWOZ user asks for from text and goals, since some copies of the corpus have no user acts."""

import re

from uniconv_hf.dialogue import Goal, Requests, Turn, changes
from uniconv_hf.schema import REFERENCE, multiwoz_schema

_WHAT = r"\b(?:what(?:'s| is| are| about|s)?|tell me|give me|get|know|need|have|provide|and|confirm) (?:the|their|its) "
_DOES_IT = r"\b(?:do(?:es)? (?:it|they|that|this|the \w+)(?: \w+)?|is there|whether|if (?:it|they))\b[^.?]{0,40}"

# For each slot: words that always ask for it, and words that do so only if the goal requests it.
_CUES = {
    "phone": (r"phone|contact (?:number|info|detail)", r"(?<!reference )(?<!confirmation )number|contact|\bcall\b"),
    "address": (r"\bad+res+", r"\bwhere\b|locat|direction|contact info"),
    "postcode": (r"\bpost ?(?:al )?code|\bzip\b", r"\bcode\b|\bpost"),
    "entrancefee": (r"\bfees?\b|admission|how much", r"cost|price|charge|\bfree\b|\bentr|\benter\b"),
    "openhours": (r"\bhours\b|when (?:is it|are they|do they|does it) (?:open|close)", None),
    "trainid": (r"\bid\b|train number", r"which train|number"),
    "price": (r"how much|\bprice|\bcost|\bfare\b", r"\bfee\b"),
    "duration": (r"travel time|how long|duration|journey time", r"length|\btime\b"),
    "leaveat": (
        rf"{_WHAT}(?:exact )?departure time|(?:what time|when) (?:does|will) [^.?]*(?:leave|depart)",
        r"departure|depart\w* times?",
    ),
    "arriveby": (rf"{_WHAT}(?:exact )?arrival time|(?:what time|when) (?:does|will) [^.?]*(?:arrive|get)", "arrival"),
    "car": (r"car type|(?:type|kind|make) of (?:car|vehicle)", r"\bcar\b|vehicle"),
    "area": (rf"(?:what|which) (?:area|part of|side of)|{_WHAT}area", r"\barea\b"),
    "pricerange": (rf"what price range|how (?:expensive|pricey)|{_WHAT}price range", r"\bprice"),
    "food": (r"what (?:type of|kind of|sort of)? ?(?:food|cuisine) (?:do|does|is)|food type", r"\bfood\b|cuisine"),
    "type": (r"what (?:type|kind) of \w+ (?:is|it)|(?:attraction|hotel) type", r"\btype\b|\bkind\b"),
    "stars": (rf"how many stars|{_WHAT}(?:star|rating)", r"\bstars?\b|rating"),
    "parking": (rf"{_DOES_IT}parking", r"parking"),
    "internet": (rf"{_DOES_IT}(?:internet|wi-?fi)", r"internet|wi-?fi"),
}
_ASKS_REFERENCE = re.compile(r"\b(?:reference|confirmation|booking|ref) ?(?:number|code|#|no\b)|\breference\b")


def derive_requests(turn: Turn, previous: Turn, goals: dict[str, Goal]) -> Requests:
    if turn.domain is None:
        return {}
    spec = multiwoz_schema().domains[turn.domain]
    text = turn.user.lower()
    in_goal = goals[turn.domain].requests if turn.domain in goals else []
    stated = changes(previous.state, turn.state).get(turn.domain, {})
    slots = [
        slot
        for slot, (always, if_in_goal) in _CUES.items()
        if slot in spec.slots
        and slot not in stated
        and (re.search(always, text) or (if_in_goal and slot in in_goal and re.search(if_in_goal, text)))
    ]
    if spec.booking is not None and _asks_to_book(turn, previous, turn.domain):
        slots.append(REFERENCE)
    return {turn.domain: slots} if slots else {}


def _asks_to_book(turn: Turn, previous: Turn, domain: str) -> bool:
    """The corpus's operator tried a booking only when the user had asked or agreed."""
    made = len(turn.booked.get(domain, ())) > len(previous.booked.get(domain, ()))
    tried = any(act.endswith(("-nobook", "-book", "-offerbooked")) for act in turn.acts or ())
    return made or tried or bool(_ASKS_REFERENCE.search(turn.user.lower()))
