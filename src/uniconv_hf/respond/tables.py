"""Plain sentences for a table that no model was trained on, where rows are numbered and come with their main cells."""

from collections.abc import Sequence
from dataclasses import replace

from uniconv_hf.agent import acts as a
from uniconv_hf.agent.picking import every, has
from uniconv_hf.dialogue import Row
from uniconv_hf.query.english import listed
from uniconv_hf.query.tree import BOUNDS
from uniconv_hf.respond.plain import Plain
from uniconv_hf.respond.sentence import Sentence
from uniconv_hf.tables.words import FILLERS

_MAX_LISTED_CHARACTERS = 120
_MAX_LABELS = 10
_PATTERNS = ("contains", "starts_with", "ends_with", "is_filled")


def _is_a_predicate(label: str) -> bool:
    """Such as "mixed by", "in stock" or "last serviced", which cannot follow "the"."""
    words = label.split() or [""]
    return not FILLERS.isdisjoint((words[0], words[-1])) or (label.endswith("ed") and not label.endswith("eed"))


class TableWords(Plain):
    def facts(self, slots: Sequence[str], is_named: bool, lead: str = "") -> list[Sentence]:
        write, facts, row = self._write, self._situation.facts, self._situation.row
        known, unknown = [slot for slot in slots if slot in facts], [slot for slot in slots if slot not in facts]
        told = [
            write.cell(slot, facts)
            if write.slots[slot].kind == "boolean"
            else f"{write.label(slot)} : {write.value(slot, facts[slot])}"
            if _is_a_predicate(write.label(slot))
            else f"the {write.label(slot)} {self._verb(slot)} {write.value(slot, facts[slot])}"
            for slot in known
        ]
        told += [f"i don't know the {write.labels(unknown, 'or')}"] if unknown else []
        is_named |= list(slots) == [self._situation.spec.key] and not self._situation.spec.title
        name = "" if is_named or not row else f"for {self._with_cells(row, self._apart(slots))} , "
        lead = "" if all(write.slots[slot].kind == "boolean" for slot in slots) else lead
        return (
            [write.say("facts", [*slots, str(self._situation.spec.key)], facts=f"{lead}{name}{listed(told)}")]
            if told
            else []
        )

    def _offer(self, act: a.Offer) -> list[Sentence]:
        situation, write, key = self._situation, self._write, str(self._situation.spec.key)
        count = situation.matches.count if situation.matches else 1
        others = tuple(c for c in situation.conditions if c.column != key or c.operator != "in")
        wishes = write.wishes(situation.query and replace(situation.query, conditions=others))
        columns = [
            c for c in self._columns([]) if c not in situation.requested and not (act.order and c == act.order.column)
        ]
        is_told = any(len(other.columns) > len(situation.requested) for other in every(a.Inform, situation.acts))
        row = self._with_cells(act.row, [] if is_told else columns)
        parts = {"row": row, "wishes": wishes, "noun": self._noun, "matches": self._write.counted(count)}
        if act.order:
            verb, column = "does" if act.ties == 1 else "do", act.order.column
            parts["ties"] = f" , as {verb} {write.verbatim(f'{act.ties:,}')} more" if act.ties else ""
            parts |= {"value": write.value(column, act.row[column]), "label": write.label(column)}
            return [
                write.say("only_match" if count == 1 else "best_of", [key], extreme=write.extreme(act.order), **parts)
            ]
        if count == 1 and has(a.Listing, situation.acts):
            return [write.say("picked", [key], **parts)]
        if count == 1 and situation.is_searched and len(others) == len(situation.conditions):
            return [write.say("one_match", [key], **parts)]
        return [write.say("picked" if situation.is_picked else "found", [key], **parts)]

    def _listing(self, act: a.Listing) -> Sentence:
        write, wishes = self._write, self._write.wishes(self._situation.query)
        columns, order = self._columns(act.columns), self._situation.query and self._situation.query.sort
        items = [f"{write.verbatim(f'({at})')} {self._with_cells(row, columns)}" for at, row in enumerate(act.rows, 1)]
        rest = 0 if act.is_as_asked else act.count - act.first - len(act.rows)
        items += [f"and {write.verbatim(f'{rest:,}')} more"] if rest else []
        if order and act.rows and write.is_alphabetical(order.column):
            wishes += f" , in {'reverse ' * order.descending}order of {write.label(order.column)}"
        elif order and act.rows:
            extreme = write.extreme(order)
            wishes += f" , and these have the {extreme}" if act.is_as_asked else f" , {extreme} first"
        return self._list(act, matches=self._write.counted(act.count), wishes=wishes, rows=" ; ".join(items))

    def _differences(self, act: a.Differs) -> list[Sentence]:
        name = self._write.name(act.row)
        differs = self._write.say("not_quite", [str(self._situation.spec.key)], name=name)
        return [differs, *self.facts([c for c in act.columns if c not in self._situation.requested], is_named=True)]

    def _notice(self, act: a.Notice) -> list[Sentence]:
        sentences, situation = super()._notice(act), self._situation
        if act.reason != "capabilities" or situation.offered_domains != [situation.domain]:
            return sentences
        slots, rows = situation.spec.slots, self._database.count(situation.domain, {})
        searched = [n for n, slot in slots.items() if slot.filters and slot.kind not in ("code", "name")]
        labels = self._write.labels(
            [n for n in searched if self._database.has_cells(situation.domain, n)][:_MAX_LABELS]
        )
        return [
            *sentences,
            self._write.say(
                "table_columns" if labels else "table_size", matches=self._write.counted(rows), labels=labels
            ),
        ]

    def _not_understood(self, act: a.NotUnderstood) -> Sentence:
        slot = self._write.slots[act.column] if act.column else None
        if act.column and slot and slot.filters and slot.kind not in ("date", "time"):
            what = "called" if act.column == self._situation.spec.key else f"with {self._write.label(act.column)}"
            return self._write.say("no_such_value", noun=self._noun, wishes=f"{what} {self._quoted(act.text)}")
        return super()._not_understood(act)

    def _columns(self, asked: Sequence[str]) -> list[str]:
        """What was asked for or else the table's main columns, and those whose cell the wishes do not already tell."""
        situation, spec = self._situation, self._situation.spec
        fixed = {c.column for c in situation.conditions if c.operator == "in" and len(c.values) == 1}
        open_ones = [
            c.column for c in situation.conditions if c.operator in (*BOUNDS, "has_words", *_PATTERNS) or c.values[1:]
        ]
        order = [situation.query.sort.column] if situation.query and situation.query.sort else []
        main = [column for column in spec.shown if column not in fixed or spec.slots[column].kind == "list"]
        is_unnamed = spec.slots[str(spec.key)].kind == "code" or spec.title
        columns = [*asked, *(main if is_unnamed or not asked else ()), *open_ones, *order]
        return [column for column in dict.fromkeys(columns) if column in asked or column not in (spec.key, *spec.title)]

    def _apart(self, told: Sequence[str]) -> list[str]:
        return [column for column in self._situation.tells_apart if column not in told][:2]

    def _with_cells(self, row: Row, columns: Sequence[str]) -> str:
        asked = self._situation.requested
        short = {
            column: cell
            if column in asked or len(cell) <= _MAX_LISTED_CHARACTERS
            else f"{cell[:_MAX_LISTED_CHARACTERS]}…"
            for column, cell in row.items()
        }
        return super()._with_cells(
            short | {str(self._situation.spec.key): row[str(self._situation.spec.key)]},
            [c for c in columns if c in row or c in asked],
        )
