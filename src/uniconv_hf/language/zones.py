"""The time zone that follows a time. People write EST all year, so an abbreviation names a place and not an offset."""

import re

_ZONES = {
    "America/New_York": "est|edt|et|eastern|new york time",
    "America/Chicago": "cst|cdt|ct|central time|chicago time",
    "America/Denver": "mst|mdt|mountain time",
    "America/Los_Angeles": "pst|pdt|pt|pacific",
    "Europe/London": "bst|gmt(?! ?[-+])|uk time|london time",
    "Europe/Paris": "cet|cest|paris time|berlin time",
    "Europe/Athens": "eet|eest",
    "Asia/Kolkata": "ist|india time",
    "Asia/Singapore": "sgt|singapore time",
    "Asia/Tokyo": "jst|tokyo time",
    "Australia/Sydney": "aest|aedt|sydney time",
    "Pacific/Auckland": "nzst|nzdt",
    "UTC": "utc(?! ?[-+])",
}
_AFTER_A_TIME = r"(?:\d|\d ?[ap]\.?m\.?|noon|midday|midnight|clock) ?\(?"
_OFFSET = re.compile(rf"{_AFTER_A_TIME}(?:utc|gmt) ?([-+]) ?0?(\d\d?)(?::00)?(:\d\d)?")


def said_zone(text: str) -> str | None:
    """Its IANA name. An offset with minutes has none, and gives a name that no table has."""
    text = text.lower()
    if offset := _OFFSET.search(text):
        return f"Etc/GMT{'-' if offset[1] == '+' else '+'}{offset[2]}{offset[3] or ''}"
    return next((zone for zone, names in _ZONES.items() if re.search(rf"{_AFTER_A_TIME}(?:{names})\b", text)), None)
