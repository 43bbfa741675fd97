"""One sentence of a reply, with its values kept apart from its words until it is filled."""

import re
from dataclasses import dataclass, field

from uniconv_hf.agent import english

VERBATIM = "__"
"""The placeholder for text that is no slot's value, such as the user's own words."""


def slot_of(placeholder: str) -> str:
    """A sentence that holds a slot twice numbers it: `name__1`, `name__2`."""
    return re.sub(r"__\d+$", "", placeholder) or VERBATIM


@dataclass
class Sentence:
    template: str
    values: dict[str, str] = field(default_factory=dict)
    """A value for each of its placeholders."""
    tells: set[str] = field(default_factory=set)
    """The slots whose value for the row or booking it gives, or admits is not known."""
    asks: set[str] = field(default_factory=set)
    of_row: bool = False
    denies_match: bool = False
    confirms: bool = False
    is_generated: bool = True
    domain: str | None = None
    """Set where it may speak of another domain than the turn's."""
    name: str = ""
    """A plain sentence's, among those of the phrasebook."""
    parts: dict[str, str] = field(default_factory=dict)
    """The templates that stand in its named places."""

    @property
    def is_remark(self) -> bool:
        return not (
            self.values or self.tells or self.denies_match or self.confirms or english.QUESTION.search(self.template)
        )

    @property
    def delexicalised(self) -> str:
        """With only the placeholders that MultiWOZ's evaluator knows."""
        return re.sub(r"\[(\w*)__\d+\]", lambda found: f"[{found[1]}]" if found[1] else "that", self.template)
