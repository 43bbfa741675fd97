"""The closed grammar of comparison, in the words right beside a number: "no more than 5", "2018 or later"."""

import re

from uniconv_hf.reading import Role

_BEFORE = {
    Role.MIN: r"at least|min(?:imum)?(?: of)?|since|>=|≥"
    r"|(?:no|not|nothing) (?:(?:less|fewer|lower|earlier) than|under|below|before)",
    Role.MAX: r"at most|max(?:imum)?(?: of)?|up to|<=|≤"
    r"|(?:no|not|nothing) (?:(?:more|higher|later) than|over|above|after)",
    Role.OVER: r"(?:more|greater|higher|larger|bigger|longer|later) than|over|above|after|exceeding|>",
    Role.UNDER: r"(?:less|fewer|lower|smaller|shorter|cheaper|earlier) than|under|below|before|prior to|<",
}
_AFTER = {
    Role.MIN: r"(?:or|and) (?:more|above|higher|over|up|later|after|longer|greater)\b(?! than)|onwards?|upwards?|\+",
    Role.MAX: r"(?:or|and) (?:less|fewer|below|lower|under|earlier|before|shorter)\b(?! than)",
}
_NEGATION = re.compile(r"(?i)\b(?:no|not|nothing|never|without|except|avoid|exclud\w+|\w+n'?t)\b")


def bound_beside(before: str, after: str) -> Role | None:
    """None unless the words settle it. After a negation further back, only the whole sentence does."""
    for role, words in _AFTER.items():
        if re.match(rf"(?i)(?: [a-z]+)?? ?(?:{words})(?= ?(?:$|[^\s\d£$€]))", after):
            return role
    for role, words in _BEFORE.items():
        if found := re.search(rf"(?i)(?<![a-z])(?:{words}) ?(?:[£$€]|an? |the )?$", before):
            return None if _NEGATION.search(re.split(r"[,.;] | but ", before[: found.start()])[-1]) else role
    if re.search(r"(?i)\bbetween (?:the )?\W?$", before):
        return Role.MIN
    return Role.MAX if re.search(r"(?i)\bbetween (?:the )?\S+(?: \w+)? and (?:the )?\W?$", before) else None
