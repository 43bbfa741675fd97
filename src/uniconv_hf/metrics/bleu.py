"""Corpus BLEU over delexicalised replies, and the replies' length and variety."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from sacrebleu.metrics.bleu import BLEU
from sacremoses import MosesDetokenizer, MosesTokenizer

from uniconv_hf.metrics.names import CLASSES, PLACEHOLDER

_ORDER = 4
_PLURAL_PLACEHOLDER = re.compile(PLACEHOLDER.pattern + r"(?:-?e?s\b)?")
_ENDING = re.compile(r"-(?:s|ly)\b")


@cache
def _moses() -> tuple[MosesTokenizer, MosesDetokenizer]:
    return MosesTokenizer(lang="en"), MosesDetokenizer(lang="en")


@lru_cache(maxsize=1 << 15)  # Training scores against the same references again and again.
def surface(reply: str) -> str:
    """The form in which a reply is compared: lower case, detokenised, each placeholder as its class in capitals."""
    text = _PLURAL_PLACEHOLDER.sub(lambda found: CLASSES.get(found[1], found[1].upper()), reply.lower())
    tokenizer, detokenizer = _moses()
    return detokenizer.detokenize(tokenizer.tokenize(_ENDING.sub("", text)))


def count_ngrams(replies: Sequence[str], references: Sequence[str]) -> list[int]:
    """Counts that add up over dialogues: matched n-grams, all n-grams, the replies' length and the references'."""
    if not replies:
        return [0] * (2 * _ORDER + 2)
    result = BLEU(force=True).corpus_score([*map(surface, replies)], [[*map(surface, references)]])
    return [*result.counts, *result.totals, result.sys_len, result.ref_len]


def bleu(counts: Sequence[int]) -> float:
    """sacreBLEU's corpus score, from a sum of `count_ngrams`."""
    *ngrams, length, reference_length = counts
    return BLEU.compute_bleu(ngrams[:_ORDER], ngrams[_ORDER:], length, reference_length, smooth_method="exp").score


def mean_length(replies: Sequence[str]) -> float:
    return sum(len(_words(reply)) for reply in replies) / len(replies)


def distinct_trigrams(replies: Iterable[str]) -> int:
    return len({tuple(words[at : at + 3]) for words in map(_words, replies) for at in range(len(words) - 2)})


def _words(reply: str) -> list[str]:
    return re.sub(r"[^\w\s]", "", surface(reply)).split()
