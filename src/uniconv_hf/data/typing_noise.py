"""Makes the corpus's users type as people do: typos, no punctuation, numbers in words."""

import re
from dataclasses import replace
from random import Random

from uniconv_hf.dialogue import Dialogue, flatten
from uniconv_hf.language.text import NUMBERS, value_keys, word_key
from uniconv_hf.schema import NAMED_KINDS, Schema

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {key: row[max(0, at - 1) : at] + row[at + 1 : at + 2] for row in _KEY_ROWS for at, key in enumerate(row)}
_NUMBER_WORDS = {str(number): word for word, number in NUMBERS.items()}
_TYPO_RATE, _VALUE_TYPO_RATE = 0.08, 0.3


def typo(word: str, rng: Random) -> str:
    """Drops, doubles, swaps or mistypes a letter after the first."""
    at = rng.randrange(1, len(word) - 1)
    letter, following = word[at], word[at + 1]
    near = rng.choice("aeiou" if letter in "aeiou" else _NEIGHBOURS.get(letter, letter))
    edit = rng.choice((following, letter, letter + letter + following, following + letter, near + following))
    return word[:at] + edit + word[at + 2 :]


def type_carelessly(dialogue: Dialogue, schema: Schema, rng: Random) -> Dialogue:
    """Names keep their spelling: a tracker should copy a mistyped name, and leave the table to correct it."""
    closed: set[str] = set()
    names: set[str] = set()
    for turn in dialogue.turns:
        for pair, value in flatten(turn.state).items():
            (names if schema.slot(*pair).kind in NAMED_KINDS else closed).update(value_keys(value))

    def mistype(found: re.Match[str]) -> str:
        key = word_key(found[0])
        rate = 0 if key in names or key.isdecimal() else _VALUE_TYPO_RATE if key in closed else _TYPO_RATE
        return typo(found[0], rng) if rng.random() < rate else found[0]

    def retype(text: str) -> str:
        if rng.random() < 0.5:
            text = re.sub(
                r"(?<![\w:.])\d{1,2}(?![\w:]|\.\d)", lambda found: _NUMBER_WORDS.get(found[0], found[0]), text
            )
        if rng.random() < 0.6:
            text = re.sub(r"[^\W\d_]{4,}(?:'s)?", mistype, text)
        if rng.random() < 0.7:
            text = re.sub(r"[?!,;]|\.(?!\d)", " ", text).replace("'", "")
        return text

    return replace(dialogue, turns=[replace(turn, user=retype(turn.user)) for turn in dialogue.turns])
