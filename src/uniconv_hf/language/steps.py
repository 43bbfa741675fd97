"""A step in time from a moment that is known: "an hour later", "the day after", "back by 30 minutes"."""

import re
from datetime import timedelta

from uniconv_hf.language.amounts import parse_amount

_MINUTES = {"min": 1, "hour": 60, "hr": 60, "day": 1440, "week": 10080}
_STEP = re.compile(
    r"(?:\b(?P<lead>back|forward|later|earlier)(?: by)? )?"
    r"\b(?P<count>half an?|(?:a )?quarter of an|the|an?|\d{1,3}(?:\.\d)?|[a-z]+(?:[- ]five)?) ?"
    r"(?P<unit>min|hour|hr|day|week)(?:ute)?s?\b(?P<half> and a half)?(?: (?P<side>later|earlier|after|before|sooner))?"
)
_EARLIER = ("forward", "earlier", "before", "sooner")
"""As in a diary, to put something back is to make it later."""


def said_step(text: str) -> timedelta | None:
    """None unless the text has just one, with its direction."""
    found = [one for one in _STEP.finditer(text.lower()) if one["lead"] or one["side"]]
    if len(found) != 1:
        return None
    step, count = found[0], found[0]["count"]
    number = (
        0.5 if "half" in count else 0.25 if "quarter" in count else parse_amount(count) or count in ("the", "a", "an")
    )
    minutes = (number + 0.5 * bool(step["half"])) * _MINUTES[step["unit"]]
    return (
        timedelta(minutes=round(minutes) * (-1 if (step["side"] or step["lead"]) in _EARLIER else 1))
        if number
        else None
    )
