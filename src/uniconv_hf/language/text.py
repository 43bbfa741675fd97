"""Words, and the key under which two spellings of a word count as the same."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_NUMBER_WORDS = (
    "zero one two three four five six seven eight nine ten eleven twelve "
    "thirteen fourteen fifteen sixteen seventeen eighteen nineteen twenty"
)
NUMBERS = {word: number for number, word in enumerate(_NUMBER_WORDS.split())}

PLACEHOLDER = re.compile(r"\[(\w+)\]")
CLOCK = re.compile(r"(\d{1,2}):([0-5]\d)")

_WORD = r"\d{1,2}:\d\d(?!\d)|[^\W_]+(?:['’][^\W_]+)*|\S"
_TEXT_WORD = re.compile(_WORD)
_TEMPLATE_WORD = re.compile(rf"\[\w+\]|(?<=\] )-(?:s|ly)\b|{_WORD}")

_DIGITS = {word: str(number) for word, number in NUMBERS.items()}
_APOSTROPHE = re.compile(r"(?<=[a-z\d])'(?=[a-z\d])")
_SPACED = {code: " " for code in range(33, 127) if not chr(code).isalnum() and chr(code) != "&"}


class Word(NamedTuple):
    text: str
    key: str
    """Empty for punctuation."""
    start: int
    end: int


@lru_cache(maxsize=1 << 16)
def word_key(word: str) -> str:
    """Drops case, accents and apostrophes; writes number words as digits and clock times with two-digit hours."""
    if word == "&":
        return "and"
    if CLOCK.fullmatch(word):
        return word.zfill(5)
    key = "".join(letter for letter in unicodedata.normalize("NFKD", word.casefold()) if letter.isalnum())
    return str(NUMBERS.get(key, key))


def split_words(text: str) -> list[Word]:
    return [Word(found[0], word_key(found[0]), *found.span()) for found in _TEXT_WORD.finditer(text)]


def value_keys(value: str) -> list[str]:
    """The keys of a value's words, without punctuation or a leading "the"."""
    keys = [key for word in _TEXT_WORD.findall(value) if (key := word_key(word))]
    return keys[1:] if len(keys) > 1 and keys[0] == "the" else keys


@lru_cache(maxsize=1 << 13)
def joined_keys(value: str) -> str:
    return "".join(value_keys(value))


def bulk_keys(values: Sequence[str]) -> list[str]:
    """Each value's `value_keys`, joined by spaces. Plain ASCII is done in one pass, for tables of many rows."""
    is_plain = [value.isascii() and ":" not in value and value.isprintable() for value in values]
    text = "\n".join(value if plain else "" for value, plain in zip(values, is_plain, strict=True)).lower()
    text = (_APOSTROPHE.sub("", text) if "'" in text else text).translate(_SPACED).replace("&", " and ")
    text = " ".join([_DIGITS.get(word, word) for word in text.replace("\n", " \n ").split(" ") if word])
    lines = [line.strip().removeprefix("the ") for line in text.split("\n")]
    return [
        line if plain else " ".join(value_keys(value))
        for value, line, plain in zip(values, lines, is_plain, strict=False)
    ]


@lru_cache(maxsize=1 << 16)
def stem(key: str) -> str:
    """Enough to join a word's plural and its forms in -ing and -ed: "hikes", "hiking" and "hike"."""
    if len(key) < 4 or not key.isalpha():
        return key
    key = key[:-3] + "y" if key.endswith("ies") else key if key.endswith("ss") else key.removesuffix("s")
    ending = next((end for end in ("ing", "ed", "e") if key.endswith(end) and len(key) - len(end) > 2), "")
    root = key[:-2] + "y" if key.endswith("ie") else key.removesuffix(ending)
    is_doubled = len(ending) > 1 and len(root) > 3 and root[-1] == root[-2] and root[-1] in "bdgmnprt"
    return root[:-1] if is_doubled else root


def split_template(template: str) -> list[str]:
    """A delexicalised reply's tokens. A placeholder is one token, and so is the ending `-s` or `-ly` after one."""
    return _TEMPLATE_WORD.findall(template.lower().replace("’", "'"))


def split_sentences(template: str) -> list[str]:
    """The sentences of a template whose tokens are separated by spaces."""
    return [sentence for sentence in re.split(r"(?<=[.?!]) (?![.?!])", template) if sentence]


@lru_cache(maxsize=1 << 13)
def identifier(name: str) -> str:
    """A slot's, column's or domain's name without its case, spaces and punctuation."""
    return "".join(letter for letter in name.casefold() if letter.isalnum())


def plain_name(name: str) -> str:
    """A slot's or domain's name as a placeholder can hold it: `Price range` is `price_range`."""
    return re.sub(r"\W+", "_", name.lower()).strip("_")
