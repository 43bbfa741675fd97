"""Which of several tables a message is about, and which column an observed reply asks for."""

import re
from collections.abc import Mapping

from uniconv_hf.agent.record import ConversationRecord
from uniconv_hf.language.text import split_words
from uniconv_hf.reading import Kind
from uniconv_hf.understand.tables.catalogue import FUNCTION_WORDS, Catalogue, Spelt

_NOUN, _NAME, _CELL, _LABEL, _IN_HAND = 3.0, 2.5, 1.5, 1.0, 0.9
_LIKE_A_NOUN, _LIKE_A_LABEL = 0.45, 0.3


def subject(
    message: str, record: ConversationRecord, catalogues: Mapping[str, Catalogue], spelt: Mapping[str, list[Spelt]]
) -> str:
    """The conversation stays where it is unless the words speak more of another table."""
    if len(catalogues) == 1:
        return next(iter(catalogues))
    words = [word for word in split_words(message) if word.key.isalpha() and word.key not in FUNCTION_WORDS]
    phrases = [found for own in spelt.values() for found in own if " " in message[found.start : found.end]]
    free = [word for word in words if not any(found.start <= word.start < found.end for found in phrases)]

    def weight(domain: str) -> float:
        catalogue, cells = catalogues[domain], [found for found in spelt[domain] if not found.is_everyday]
        nouns = [word for word in free if catalogue.is_noun(word.text)]
        labels = {word.key for word in free if word not in nouns and catalogue.is_label(word.text)}
        near = max((max(catalogue.nearness(word.text, catalogue.nouns)) for word in free[:20]), default=0.0)
        by_cells = sum(_NAME if catalogue.spec.key in found.columns else _CELL for found in cells)
        by_cells += _CELL * sum(found in phrases and catalogue.spec.key in found.columns for found in cells)
        by_noun = _NOUN if nouns else _NOUN * max(near - _LIKE_A_NOUN, 0) / (1 - _LIKE_A_NOUN) + near / 100
        return by_noun + by_cells + _LABEL * len(labels) + _IN_HAND * (domain == record.domain)

    return max(catalogues, key=weight)


def asked_column(question: str, known: Mapping[str, str], catalogue: Catalogue) -> str | None:
    """`known` is the domain's part of the state. A question is more likely about a column that is not in it."""

    def merit(name: str) -> float:
        cue = catalogue.spec.slots[name].cue if catalogue.columns[name].kind == Kind.PLACE else None
        is_cued = cue and re.search(cue, re.sub(r"\b(?:like|want|need|plan\w*|wish) to\b", "", question))
        near = max(catalogue.nearness(question, catalogue.labels[name]))
        return near + catalogue.likeness(question, name) / 2 + 0.3 * bool(is_cued) - 0.5 * (name in known)

    names = [name for name, column in catalogue.columns.items() if column.kind not in (Kind.TEXT, Kind.NAME)]
    best = max(names, key=merit, default=None)
    return best if best and merit(best) >= _LIKE_A_LABEL else None
