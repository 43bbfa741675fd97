"""Finds the words of a message that say a query's value: as it is spelt, as a number or a date, or in a kin form."""

import calendar
import re
from functools import lru_cache

from rapidfuzz import fuzz
from rapidfuzz.distance import Prefix

from uniconv_hf.language.measures import said_measure, unit_of
from uniconv_hf.language.text import NUMBERS, Word, split_words, stem

Span = tuple[int, int]

_KIN = {
    "f": "female females woman women girl girls lady ladies schoolgirl schoolgirls",
    "female": "woman women girl girls lady ladies",
    "m": "male males man men boy boys guys schoolboy schoolboys",
    "male": "man men boy boys guys",
    "usa": "us america american united_states u_s u_s_a",
    "us": "usa america american united_states u_s",
    "unitedstates": "us usa america american u_s",
    "uk": "britain british united_kingdom",
    "unitedkingdom": "uk britain british",
    "france": "french",
    "spain": "spanish",
    "england": "english",
    "netherlands": "dutch",
    "china": "chinese",
    "italy": "italian",
    "ireland": "irish",
    "poland": "polish",
    "asstprof": "assistant_professor assistant_professors",
    "assocprof": "associate_professor associate_professors",
    "ca": "california",
    "ny": "new_york",
    "nyc": "new_york_city new_york",
    "tx": "texas",
    "la": "louisiana los_angeles",
    "az": "arizona",
    "fl": "florida",
    "losangeles": "la",
}
_ORDINALS = "zeroth first second third fourth fifth sixth seventh eighth ninth tenth".split()
_OTHER_NUMBERS = {"once": 1, "single": 1, "twice": 2} | {word: number for number, word in enumerate(_ORDINALS)}
_NUMBER = re.compile(r"-?(?:\d+\.?\d*|\.\d+)")
_TENS = "thirty|forty|fifty|sixty|seventy|eighty|ninety"
_SAID_NUMBER = re.compile(
    rf"(?i)(?<![\w.])(?:(?:(?<!\S)-)?(?:\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d+)(?:\.\d+)?(?:st|nd|rd|th|k|[mg]b|kg|[ck]m)?|\.\d+"
    rf"|{'|'.join((*NUMBERS, *_OTHER_NUMBERS))}|{_TENS}|a(?= (?:hundred|thousand|million)))"
    r"(?: (?:hundred|thousand|million|billion))*(?![^\W_]|\.\d)"
)
_DAY = re.compile(r"(\d{4})-(\d\d)-(\d\d)(?: 00:00:00)?")
_LIKENESS = 82


def places_of(value: str, message: str) -> list[Span]:
    """Every place that says it in the best way that any does."""
    if not value or "[" in value or "]" in value:
        return []
    if _NUMBER.fullmatch(value):
        return [span for span, number in _numbers(message) if number == float(value)] or _spelt(value, message)
    return _spelt(value, message) or _dates(value, message) or _akin(value, message)


def with_unit(span: Span, message: str) -> Span:
    start, end = span
    if not _SAID_NUMBER.fullmatch(message[start:end]):
        return span
    after = re.match(r"%| (?:[a-z]{4,}|kg|km|cm|lbs|mph|gb|mb)\b", message[end:], re.IGNORECASE)
    is_unit = after and (after[0] == "%" or unit_of(after[0].strip().lower()))
    return start - (message[start - 1 : start] in ("$", "£", "€")), end + (after.end() if after and is_unit else 0)


@lru_cache(maxsize=64)
def _numbers(message: str) -> list[tuple[Span, float]]:
    numbers: list[tuple[Span, float]] = []
    for found in _SAID_NUMBER.finditer(message):
        text = re.sub(r"(?<=\d)(?:st|nd|rd|th)$|,", "", found[0].lower())
        if text in _OTHER_NUMBERS or _NUMBER.fullmatch(text):
            numbers.append((found.span(), float(_OTHER_NUMBERS.get(text, text))))
        elif measure := said_measure(text):
            numbers.append((found.span(), measure.number))
    return numbers


def _spelt(value: str, message: str) -> list[Span]:
    """A single letter is most likely the one in quotes, or else a capital or the one that "letter" precedes."""
    before, after = (r"(?<![^\W_])" * value[0].isalnum()), (r"(?![^\W_])" * value[-1].isalnum())
    spans = [found.span() for found in re.finditer(before + re.escape(value) + after, message, re.IGNORECASE)]
    spans = [(start, end) for start, end in spans if not re.search(r"\w['’]$", message[:start])]
    quoted = [(start, end) for start, end in spans if message[start - 1 : start] in ("'", '"', "“", "‘")]
    if len(value) > 2:
        return quoted or spans
    marked = [(s, e) for s, e in spans if (s and message[s:e].isupper()) or message[:s].endswith("letter ")]
    return quoted or marked or spans


def _dates(value: str, message: str) -> list[Span]:
    if not (found := _DAY.fullmatch(value)) or not 0 < int(found[2]) < 13:
        return []
    year, month, day = map(int, found.groups())
    name, nth = rf"{calendar.month_abbr[month]}[a-z]*\.?", rf"0?{day}(?:st|nd|rd|th)?"
    forms = rf"(?:{name} {nth}|{nth} (?:of )?{name}),? (?:of )?{year}|0?{month}/0?{day}/{year}|{value[:10]}"
    return [said.span() for said in re.finditer(rf"\b(?:{forms})\b", message, re.IGNORECASE)]


def _akin(value: str, message: str) -> list[Span]:
    keys = [word.key for word in split_words(value.replace("_", " ")) if word.key]
    words, joined = [word for word in split_words(message) if word.key], "".join(keys)
    scored = [
        (_likeness(keys, joined, run), -len(run), (run[0].start, _end(run[-1], value)))
        for length in range(1, len(keys) + 3)
        for run in (words[at : at + length] for at in range(len(words) - length + 1))
    ]
    best = max((one[:2] for one in scored), default=(0, 0))
    return [span for *score, span in scored if tuple(score) == best] if joined and best[0] >= _LIKENESS else []


def _end(word: Word, value: str) -> int:
    """A possessive is no part of a value."""
    return word.end - 2 * (word.text[-2:] in ("'s", "’s") and not value.endswith("'s"))


def _likeness(keys: list[str], joined: str, run: list[Word]) -> float:
    said = [word.key for word in run]
    letters = "".join(said)
    if letters == joined or "_".join(said) in _KIN.get(joined, "").split():
        return 100
    if len(joined) < 3 or re.sub(r"\D", "", letters) != re.sub(r"\D", "", joined):
        return 0
    if len(said) == len(keys) and all(map(_is_kin, keys, said)):
        return 95
    if f" {' '.join(said)} " in f" {' '.join(keys)} " and len(letters) > max(3, len(joined) // 2):
        return _LIKENESS + len(letters) / len(joined)
    return fuzz.ratio(letters, joined) if len(joined) > 4 and letters[0] == joined[0] else 0


def _is_kin(key: str, said: str) -> bool:
    """As "Canadian" is to "Canada", and "computer" to "comp"."""
    shared = Prefix.similarity(key, said)
    return stem(key) == stem(said) or (shared >= 3 and shared == len(key)) or shared >= max(5, len(key) - 2)
