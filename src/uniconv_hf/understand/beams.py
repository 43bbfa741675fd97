"""Finds a message's likeliest programs. A beam lives only while the grammar and the columns' kinds allow it."""

from dataclasses import dataclass

import numpy as np

from uniconv_hf.models.parser.inputs import MAX_PROGRAM_TOKENS
from uniconv_hf.query.program import KEYWORDS, Invalid, Program, Token, Unfinished, Values, read_program
from uniconv_hf.runtime.network import ReaderNetwork
from uniconv_hf.understand.layout import Layout

BEAMS = 5
_MARGIN = 4.0
"""In nats: a beam so far behind the best is given up. So a plain message costs one beam."""
_HOPELESS = -12.0


@dataclass(frozen=True)
class Written:
    program: Program
    tokens: tuple[Token, ...]
    log_chance: float
    """It is not raised for what the grammar ruled out: a parser that wanted that is not to be trusted with the rest."""


@dataclass(frozen=True)
class _Beam:
    tokens: tuple[Token, ...] = ()
    log_chance: float = 0.0
    anchor: int = 0
    """The position that it last pointed at."""
    is_in_value: bool = False


def search(
    network: ReaderNetwork, begun: dict[str, np.ndarray], relations: np.ndarray, layout: Layout, values: Values
) -> list[Written]:
    """`begun` is the result of the step `begin_program`. The likeliest comes first."""
    state, beams, done = begun, [_Beam()], list[Written]()
    for step in range(1, MAX_PROGRAM_TOKENS):
        totals = state["steps"] + np.array([[beam.log_chance] for beam in beams], np.float32)
        least = max((written.log_chance - _MARGIN for written in done), default=_HOPELESS)
        rows, numbers = (totals > least).nonzero()
        grown: list[tuple[_Beam, int, int]] = []
        for total, row, number in sorted(
            zip(totals[rows, numbers].tolist(), rows.tolist(), numbers.tolist(), strict=True), reverse=True
        ):
            if total <= least or len(grown) == BEAMS:
                break
            if (beam := _grown(beams[row], number, total, layout)) is None:
                continue
            try:
                done.append(Written(read_program(beam.tokens, values), beam.tokens, total))
            except Unfinished:
                grown.append((beam, row, number))
            except Invalid:
                continue
            least = max(least, total - _MARGIN)
        if not grown:
            break
        beams, parents, ids = (list(own) for own in zip(*grown, strict=True))
        given = {"ids": np.array(ids), "parents": np.array(parents), "step": np.array([step])}
        given["related"] = relations[None, [beam.anchor for beam in beams]]
        state = state | network.step("next_program_token", state | given)
    return sorted(done, key=lambda written: -written.log_chance)[:BEAMS]


def _grown(beam: _Beam, number: int, log_chance: float, layout: Layout) -> _Beam | None:
    """None if the token can be no part of any program."""
    is_ending, position = divmod(number - len(KEYWORDS), len(layout))
    if beam.is_in_value:
        if is_ending != 1 or not beam.anchor <= position < layout.first_node:
            return None
        return _Beam((*beam.tokens, layout.value(beam.anchor, position)), log_chance, position)
    if number < len(KEYWORDS):
        return _Beam((*beam.tokens, KEYWORDS[number]), log_chance, beam.anchor)
    if is_ending or not position:
        return None
    if position < layout.first_node:
        return _Beam(beam.tokens, log_chance, position, is_in_value=True)
    token = layout.pointed_at(position)
    return None if token is None else _Beam((*beam.tokens, token), log_chance, position)
