"""Composes sentences from frames, over any table. They drill what turns on one small word: "not", "or less", "too"."""

import re
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import yaml

from uniconv_hf.data.reading.phrasings import NO_COLUMN, Field, Phrasing, Table, parse
from uniconv_hf.data.renaming import invent_word
from uniconv_hf.reading import Kind, Role

_BOUNDS = ("min", "over", "max", "under")
_LOWER, _UPPER = ("min", "over"), ("max", "under")
_KEYS = "qwertyuiopasdfghjklzxcvbnm"


class Frames:
    def __init__(self, file: Path, phrasings: Sequence[Phrasing], rng: Random) -> None:
        """`phrasings` lend their tables, their amounts and their unknown topics."""
        self._frames: dict[str, Any] = yaml.load(file.read_bytes(), yaml.BaseLoader)
        self._rng, self._tables = rng, [phrasing.table for phrasing in phrasings]
        self._amounts: dict[tuple[Table, str], list[str]] = {}
        self._topics: dict[Table, list[str]] = {}
        for phrasing in phrasings:
            for piece in phrasing.pieces:
                if piece.role.name.lower() in _BOUNDS and piece.column:
                    self._amounts.setdefault((phrasing.table, piece.column), []).append(piece.text)
                elif piece.column == NO_COLUMN and piece.role in (Role.ASK, Role.IS) and len(piece.text.split()) < 3:
                    self._topics.setdefault(phrasing.table, []).append(piece.text)

    def __call__(self) -> Phrasing:
        rng, draw = self._rng, self._rng.random()
        table = rng.choice(self._tables)
        names = [
            name
            for name, field in table.fields.items()
            for _ in range(
                {Kind.NUMBER: 3, Kind.TIME: 5, Kind.CATEGORY: 2, Kind.YESNO: 1, Kind.PLACE: 1, Kind.DAY: 1}.get(
                    field.kind, 0
                )
            )
            if not field.is_detail
        ]
        if draw < 0.05 or not names:
            return parse(f"any :: <other> {self._gibberish()}", table)
        thing = f"[{rng.choice(table.nouns)}](thing)"
        if draw < 0.13 and table in self._topics:
            frame = rng.choice(self._frames["unknown"]).replace("]", "](ask ?)").replace("{thing}", thing)
            return parse(f"offer :: <ask> {frame.replace('{}', rng.choice(self._topics[table]))}", table)
        chosen = list(dict.fromkeys(rng.choices(names, k=rng.choice((1, 1, 2, 2, 3)))))
        if draw < 0.21 and table.fields[chosen[0]].kind == Kind.CATEGORY:
            return parse(f"any :: <find> {self._category(table, chosen[0], 'also')}", table)
        text = rng.choice(self._frames["openers"]).replace("{thing}", thing)
        for number, name in enumerate(chosen):
            text += (rng.choice(self._frames["joins"]) if number else " ") + self._wish(table, name)
        return parse(f"any :: <find> {text.strip()}{rng.choice(self._frames['endings'])}", table)

    def _wish(self, table: Table, name: str) -> str:
        rng, field = self._rng, table.fields[name]
        if field.kind == Kind.CATEGORY:
            return self._category(table, name, rng.choices(("is", "not", "either", "neither"), (5, 5, 1.5, 0.7))[0])
        if field.kind == Kind.YESNO:
            role = rng.choice(("is", "is", "not", "not", "any"))
            return rng.choice(self._frames["yesno"][role]).replace("{}", f"[{rng.choice(field.labels)}]({role} {name})")
        if field.kind in (Kind.PLACE, Kind.DAY):
            return self._phrase(field).replace("{}", f"[{rng.choice(field.cells)}](is {name})")
        frames, label = self._frames[field.kind.name.lower()], rng.choice(field.labels)
        lead = rng.choice(self._frames["leads"].get(field.labels[0]) or frames.get("leads") or ["{label} "])
        [role] = rng.choices(("is", *_BOUNDS, "between", "both", "low", "high"), (4, 3, 3, 3, 3, 2, 1.5, 0.7, 0.7))
        if role in ("low", "high"):
            text = rng.choice(frames[role]).replace("]", f"]({role} {name})")
            return ((lead if field.kind == Kind.TIME else "with ") + text).replace("{label}", label)
        roles = {"between": ("min", "max"), "both": (rng.choice(_LOWER), rng.choice(_UPPER))}.get(role, (role,))
        text = (
            rng.choice(frames[role])
            if role != "both"
            else rng.choice((" but ", " and ", ", ")).join(rng.choice(frames[r]) for r in roles)
        )
        for number, own in enumerate(roles):
            value = rng.choice(self._amounts.get((table, name), []) * 2 + field.cells)
            if number + 1 < len(roles) and rng.random() < 0.5:
                value = re.sub(r"(?<=\d) ?[a-z ]+$", "", value)  # "2 to 4 stars"
            text = text.replace("{}", f"[{value}]({own} {name})", 1)
        return (lead + text).replace("{label}", label)

    def _category(self, table: Table, name: str, kind: str) -> str:
        rng, field = self._rng, table.fields[name]
        role = {"either": "is", "neither": "not"}.get(kind, kind)
        bare = "the {}" if field.labels[0] == "area" else "{}"
        text = rng.choice(self._frames["category"][kind]).replace("{}", self._phrase(field)).replace("{bare}", bare)
        return re.sub(r"\{\}", lambda _: f"[{rng.choice(field.cells)}]({role} {name})", text).replace(
            "{label}", rng.choice(field.labels)
        )

    def _phrase(self, field: Field) -> str:
        return self._rng.choice(self._frames["phrases"].get(field.labels[0], ["{}"]))

    def _gibberish(self) -> str:
        rng = self._rng
        return " ".join(
            invent_word(rng).lower() if rng.random() < 0.3 else "".join(rng.choices(_KEYS, k=rng.randint(3, 9)))
            for _ in range(rng.randint(1, 4))
        )
