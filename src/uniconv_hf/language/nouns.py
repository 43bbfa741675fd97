"""The singular and the plural of an English noun, for the names of tables."""

import re

_IRREGULAR = {"person": "people", "child": "children", "man": "men", "woman": "women", "mouse": "mice"}
_IRREGULAR |= {"knife": "knives", "shelf": "shelves", "loaf": "loaves", "quiz": "quizzes", "bus": "buses"}
_IRREGULAR |= {word: word for word in "series species news fish sheep aircraft".split()}
_IRREGULAR |= {word: f"{word}s" for word in "movie cookie smoothie brownie hoodie pie tie niche quiche menu".split()}
_IRREGULAR |= {"staff member": "staff"}
_SINGULAR = {many: one for one, many in _IRREGULAR.items()}


def singular(noun: str) -> str:
    lead, space, last = noun.rpartition(" ")
    if last in _SINGULAR or last.endswith(("ss", "us", "is")) or len(last) < 3:
        return lead + space + _SINGULAR.get(last, last)
    return re.sub(r"(?:(?<=ss)|(?<=[cs]h)|(?<=x))es$|s$", "", re.sub(r"ies$", "y", noun))


def plural(noun: str) -> str:
    lead, space, last = noun.rpartition(" ")
    if last in _IRREGULAR:
        return lead + space + _IRREGULAR[last]
    if re.search(r"[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")
