"""Lessons as the reader's inputs and targets, and their loss."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from random import Random

import torch
from torch import Tensor
from torch.nn import functional as F

from uniconv_hf.data.reading.lesson import Lesson, Part
from uniconv_hf.data.reading.phrasings import CONTACT, NO_COLUMN, Table
from uniconv_hf.language.text import split_words, value_keys
from uniconv_hf.models.batch import IGNORE
from uniconv_hf.models.reader.modeling import ReaderOutput
from uniconv_hf.models.reader.processor import Question
from uniconv_hf.models.targets import pad
from uniconv_hf.reading import CELLS_SHOWN, CONTACT_COLUMN, Column, Context, Intent, Kind, Role, hint_keys, word_hints

_SPELT = (Kind.NAME, Kind.PLACE, Kind.CATEGORY, Kind.DAY)
_UNASKED_BOOKING_COST = 2.0
_STRAY_HINTS = 0.1
"""In a large table, some cell is an everyday word."""


@dataclass(frozen=True)
class Target:
    """For each word. A set of intents or roles is a bit mask."""

    intents: list[int]
    roles: list[int]
    starts: list[int]
    columns: list[int]
    shows: int
    consents: bool | None


def _mask(members: frozenset[Intent] | frozenset[Role]) -> int:
    return sum(1 << member for member in members)


@cache
def _cell_keys(table: Table) -> set[tuple[str, ...]]:
    return {tuple(value_keys(cell)) for field in table.fields.values() if field.kind in _SPELT for cell in field.cells}


def present(lesson: Lesson, rng: Random) -> tuple[Question, Target]:
    """Now and then a column is taken away, so that what speaks of it has no column."""
    table = lesson.table
    gone = _taken_away(lesson, rng)
    fields = {name: field for name, field in table.fields.items() if name not in gone}
    names = [NO_COLUMN, *fields]
    columns = [
        Column(
            rng.choice(f.labels[:1] + f.labels),
            f.kind,
            tuple(f.cells[rng.randrange(len(f.cells[CELLS_SHOWN:]) + 1) :][:CELLS_SHOWN]),
            f.is_detail,
        )
        for f in fields.values()
    ]
    has_contact = CONTACT in (lesson.asked, *(part.column for part in lesson.parts))
    if lesson.asked == CONTACT or rng.random() < (0.9 if has_contact else 0.25 * any(c.is_detail for c in columns)):
        names, columns = [*names, CONTACT], [*columns, CONTACT_COLUMN]
    words, ends = split_words(lesson.text), list(accumulate(len(part.text) for part in lesson.parts))
    owners = [next(n for n, end in enumerate(ends) if word.start < end) for word in words]
    parts, keys = [lesson.parts[owner] for owner in owners], [word.key for word in words]
    spelt = {
        n
        for n, part in enumerate(lesson.parts)
        if part.is_cell or (_is_unlisted_cell(part, table) and rng.random() < 0.6)
    }
    in_cells = {at for at, owner in enumerate(owners) if owner in spelt} | {
        at
        for first in range(len(keys))
        for length in range(1, 7)
        if tuple(keys[first : first + length]) in _cell_keys(table) and rng.random() < 0.9
        for at in range(first, first + length)
    }
    if rng.random() < _STRAY_HINTS and not parts[at := rng.randrange(len(parts))].is_span:
        in_cells.add(at)
    hints = word_hints(keys, in_cells, hint_keys(column.label for column in columns), hint_keys(table.nouns))
    asked = names.index(str(lesson.asked)) - 1 if lesson.asked in names else None
    target = Target(
        [_mask(part.intents) for part in parts],
        [_mask(part.roles) for part in parts],
        [int(at == 0 or owners[at - 1] != owners[at]) if part.is_span else IGNORE for at, part in enumerate(parts)],
        [IGNORE if p.column is None else names.index(p.column) if p.column in names else 0 for p in parts],
        _mask(lesson.shows),
        lesson.consents,
    )
    return Question([word.text for word in words], hints, lesson.context, columns, asked), target


def _taken_away(lesson: Lesson, rng: Random) -> set[str]:
    """Most tables cannot be booked, and users give dates and numbers that a table has no column for."""
    fields, draw = lesson.table.fields, rng.random()
    used = [part.column for part in lesson.parts if part.column in fields]
    if lesson.consents or lesson.context in (Context.NEED, Context.PROPOSE, Context.FAILED):
        used = [name for name in used if fields[name].kind in (Kind.YESNO, Kind.TEXT)]
    elif draw > 0.85 and not lesson.asked:
        return {name for name, field in fields.items() if field.is_detail}
    if not used or draw > (0.4 if lesson.table.is_a_service else 0.12):
        return set()
    name = str(rng.choice(used))
    is_asked = all(part.roles == {Role.ASK} for part in lesson.parts if part.column == name)
    is_unspelt = fields[name].kind not in (Kind.NAME, Kind.PLACE, Kind.CATEGORY) or is_asked
    return (
        {name}
        if is_unspelt and (lesson.table.is_a_service or draw < 0.06 or fields[name].kind == Kind.YESNO)
        else set()
    )


def _is_unlisted_cell(part: Part, table: Table) -> bool:
    """A name that a real table would hold, though the invented one lists only a few."""
    field = table.fields.get(part.column or "")
    is_named = (
        field is not None and field.kind in (Kind.NAME, Kind.PLACE) and part.roles.isdisjoint({Role.SAME, Role.ANY})
    )
    return (
        is_named and Role.ASK not in part.roles and not part.text.lower().startswith(("the ", "my ", "our ", "there"))
    )


def losses(output: ReaderOutput, targets: Sequence[Target]) -> dict[str, Tensor]:
    """Each is a sum over a message's words, averaged over the batch."""
    device = output.intent_logits.device

    def among(logits: Tensor, masks: Tensor) -> Tensor:
        allowed = (masks[..., None] >> torch.arange(logits.size(-1), device=device)) & 1
        return -logits.log_softmax(-1).masked_fill(allowed == 0, -1e4).logsumexp(-1)

    intents, roles = (pad([getattr(t, name) for t in targets], -1).to(device) for name in ("intents", "roles"))
    starts, columns = (pad([getattr(t, name) for t in targets], IGNORE).to(device) for name in ("starts", "columns"))
    real = intents != -1
    best = output.intent_logits.log_softmax(2).masked_fill(~real[..., None], -1e4).amax(1)
    shown = (torch.tensor([[t.shows] for t in targets], device=device) >> torch.arange(len(Intent), device=device)) & 1
    consents = torch.tensor([float(bool(target.consents)) for target in targets], device=device)
    costs = torch.tensor(
        [{None: 0.0, True: 1.0, False: _UNASKED_BOOKING_COST}[t.consents] for t in targets], device=device
    )
    parts = {
        "intent": 3 * (among(output.intent_logits, intents).sum(1) / real.sum(1) ** 0.7).sum() / 2
        - (best * shown).sum(),
        "role": among(output.role_logits, roles).sum() / 2,
        "start": F.binary_cross_entropy_with_logits(
            output.start_logits, starts.clamp(min=0).float(), (starts != IGNORE).float(), reduction="sum"
        )
        / 4,
        "column": F.cross_entropy(output.column_logits.flatten(0, 1), columns.flatten(), reduction="sum") / 2,
        "consent": F.binary_cross_entropy_with_logits(output.consent_logits, consents, costs, reduction="sum"),
    }
    return {name: total / len(targets) for name, total in parts.items()}
