"""The chance that a reading is what was meant: a logistic model over named features, fitted on held-out tables.

The parser's own chance is a fair guide, and too high. Most of the other features measure coverage: what the message
has that the program does not, and the reverse.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np

from uniconv_hf.language.function_words import FUNCTION_WORDS
from uniconv_hf.models.parser.inputs import Candidate
from uniconv_hf.query.program import Table, Value
from uniconv_hf.query.tree import Field
from uniconv_hf.understand.hypotheses import Hypothesis
from uniconv_hf.understand.layout import Layout

_LEAST_DOUBT = 1e-3
_MOST_COUNTED = 3
_OF_A_SEARCH = 0.6
_DENYING = {"isnt", "no", "not", "lacks", "notin", "empty", "zero", "drop", "any", "<=", ">="}
_DENIALS = set("not no non never neither without except excluding isnt arent dont doesnt didnt havent hasnt".split())


def confidence(features: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return 1 / (1 + math.exp(-sum(weight * features[name] for name, weight in weights.items())))


def is_sure(chance: float, features: Mapping[str, float], sure_from: float) -> bool:
    """A search needs less than a figure or a fact does: its reply shows the rows, so a misreading is plain to see."""
    return chance >= sure_from * (1 if features["selects"] or features["groups"] else _OF_A_SEARCH)


def features_of(ranked: Sequence[Hypothesis], layout: Layout, value_chances: np.ndarray) -> dict[str, float]:
    """Of the first hypothesis. `value_chances` are the parser's, that each word is part of a value."""
    best, found = ranked[0], layout.candidates
    tokens, program = best.written.tokens, best.program
    is_pointed = np.zeros(len(layout.words), bool)
    for token in tokens:
        if isinstance(token, Value) and token.span:
            is_pointed[layout.words_of(token.span)] = True
    nodes = {token for token in tokens if isinstance(token, Field | Table)}
    places = [layout.catalogue.places[node] for node in nodes]
    is_content = np.array([bool(word.key) and word.key not in FUNCTION_WORDS for word in layout.words])
    is_number = np.array([word.key[:1].isdecimal() and word.text.lower() != "one" for word in layout.words])
    is_left = ~is_pointed & ~found[:, places].any(1)
    columns = [node for node in nodes if isinstance(node, Field) and node not in layout.earlier]
    wishes = (*program.wishes, *program.inner_wishes)
    keys, said = {word.key for word in layout.words}, {token for token in tokens if isinstance(token, str)}
    has_options = not said.isdisjoint({"or", "also", "<=", ">="}) or any(wish.values[1:] for wish in wishes)
    counts = {
        "cells left": (~is_pointed & (found == Candidate.CELL).any(1) & is_left).sum(),
        "near cells left": (is_left & np.isin(found, (Candidate.IN_CELL, Candidate.LIKE_CELL)).any(1)).sum(),
        "cells elsewhere": sum(_is_a_cell(value, layout) for wish in wishes if wish.is_absent for value in wish.values),
        "tables left": (is_left & (found[:, layout.catalogue.is_table] == Candidate.LABEL).any(1)).sum(),
        "numbers left": (is_number & ~is_pointed).sum(),
        "labels left": (is_left & (found == Candidate.LABEL).any(1)).sum(),
        "columns unnamed": sum(not found[:, layout.catalogue.places[column]].any() for column in columns),
        "nested": tokens.count("("),
        "other tables": len({layout.catalogue[node].table for node in nodes}) - 1,
        "loose values": sum(not wish.is_sure and not wish.is_absent for wish in wishes),
    }
    return {name: float(min(count, _MOST_COUNTED)) for name, count in counts.items()} | {
        "bias": 1.0,
        "or left": "or" in keys and not has_options,
        "denial left": not keys.isdisjoint(_DENIALS) and said.isdisjoint(_DENYING),
        "support": _logit(best.support),
        "own chance": _logit(best.chance),
        "rival": ranked[1].support if ranked[1:] else 0.0,
        "value left": float(value_chances[~is_pointed].max(initial=0)),
        "words left": math.log1p((is_content & is_left).sum()),
        "length": math.log(len(tokens)),
        "empty": best.is_empty and not any(wish.is_absent for wish in wishes),
        "follows": bool(layout.earlier),
        "keeps": program.scope == "same" and bool(layout.earlier),
        "counts": "count" in tokens,
        "orders": "order" in tokens,
        "groups": "group" in tokens,
        "selects": "select" in tokens,
    }


def _is_a_cell(value: Value, layout: Layout) -> bool:
    return value.span is not None and bool((layout.candidates[layout.words_of(value.span)] == Candidate.CELL).any())


def _logit(chance: float) -> float:
    chance = min(max(chance, _LEAST_DOUBT), 1 - _LEAST_DOUBT)
    return math.log(chance / (1 - chance))
