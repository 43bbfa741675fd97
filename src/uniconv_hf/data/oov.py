"""The CSG paper's out-of-vocabulary splits (its section 4.1): its slots, its turns, and the words to withhold."""

import re
from collections import Counter
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from uniconv_hf.data.corpus import Corpus
from uniconv_hf.dialogue import DONTCARE, Dialogue, Pair, State, flatten, nest
from uniconv_hf.errors import UniConvError
from uniconv_hf.language.text import value_keys
from uniconv_hf.schema import NAMED_KINDS, Schema

DEFAULT_CONFIG = "default"
RATIOS = range(0, 101, 10)
_NEVER_WITHHELD = {"none", DONTCARE, "the", "and", "by", "from", "of", "at", "to"}


@dataclass(frozen=True)
class Sample:
    """One turn, with all that was said up to and including the user's words."""

    dialogue: str
    turn: int
    history: tuple[str, ...]
    """The user's and the system's messages in turn."""
    state: State


def config_name(ratio: int) -> str:
    return f"oov_{ratio}"


def config_ratio(name: str) -> int:
    found = re.fullmatch(r"oov_(\d{1,3})", name)
    if not found or int(found[1]) not in RATIOS:
        raise UniConvError(f"Unknown data config {name!r}; use default, or oov_0, oov_10 and so on to oov_100.")
    return int(found[1])


def open_pairs(schema: Schema, domain: str | None = None) -> list[Pair]:
    """The slots whose values are names or places. In MultiWOZ these are the paper's seven."""
    pairs = [pair for pair in schema.tracked_pairs if schema.slot(*pair).kind in NAMED_KINDS]
    if domain is not None and domain not in dict(pairs):
        raise UniConvError(f"Domain {domain!r} has no slot for a name or a place; use one of {', '.join(dict(pairs))}.")
    return sorted(pair for pair in pairs if domain in (None, pair[0]))


def samples(dialogues: Iterable[Dialogue], pairs: Collection[Pair]) -> Iterator[Sample]:
    """The turns in which one of these slots has a value."""
    for dialogue in dialogues:
        history: list[str] = []
        for number, turn in enumerate(dialogue.turns):
            history.append(turn.user)
            if state := nest({pair: value for pair, value in flatten(turn.state).items() if pair in pairs}):
                yield Sample(dialogue.id, number, tuple(history), state)
            history.append(turn.system or "")


def value_words(value: str) -> list[str]:
    """The words of a label's first alternative."""
    return value_keys(value.split("|")[0])


def withheld_words(corpus: Corpus, ratio: int, seed: int = 0) -> list[str]:
    """A share of the words of validation and test values. Under one seed, a higher ratio holds a lower one's words."""
    dialogues = [dialogue for split in ("validation", "test") for dialogue in corpus.splits.get(split, ())]
    states = (sample.state for sample in samples(dialogues, open_pairs(corpus.schema)))
    values = {option for state in states for value in flatten(state).values() for option in value.split("|")}
    words = sorted({word for value in values for word in value_keys(value)} - _NEVER_WITHHELD)
    Random(seed).shuffle(words)
    return sorted(words[: round(len(words) * ratio / 100)])


def unknown_value_shares(test: Sequence[Sample], withheld: Container[str]) -> tuple[float, float]:
    """Table 1: the percentages of test values with one withheld word, and with several. Each turn's values count."""
    values = [value_words(value) for sample in test for value in flatten(sample.state).values() if value != DONTCARE]
    counts = Counter(min(2, sum(word in withheld for word in words)) for words in values)
    return 100 * counts[1] / max(1, len(values)), 100 * counts[2] / max(1, len(values))
