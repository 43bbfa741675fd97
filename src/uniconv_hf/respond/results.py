"""Plain sentences for a computed result. The common shapes have their own, and the query's English words the rest."""

from collections.abc import Sequence

from uniconv_hf.agent.acts import Result
from uniconv_hf.language.nouns import plural
from uniconv_hf.query.english import listed, ranks_of
from uniconv_hf.query.parts import gives_one, is_measure
from uniconv_hf.query.tree import Aggregate, Count, Field, Share, Term
from uniconv_hf.respond.describing import Writer
from uniconv_hf.respond.sentence import Sentence

_MAX_CELL_CHARACTERS = 120
_Values = Sequence[str | float | None]


class ResultWords:
    def __init__(self, act: Result, matches: int, write: Writer) -> None:
        self._act, self._matches, self._write, self._english = act, matches, write, write.english
        self._question, self._spec = act.question, write.schema.domains[act.domain]
        self._wishes = write.wishes(act.question, of_several=True)

    def sentences(self) -> list[Sentence]:
        ties = self._act.ties
        tied = self._write.say("tied_one" if ties == 1 else "tied", count=self._write.verbatim(f"{ties:,}"))
        return [self._result(), *[tied] * bool(ties)]

    def _result(self) -> Sentence:
        act, question, write = self._act, self._question, self._write
        if not act.values:
            return write.say("no_result", question=write.verbatim(self._english.query(question)))
        is_whole = not (question.having or question.limit or question.offset or ranks_of(question))
        if is_whole and gives_one(question) and any(map(is_measure, act.terms)):
            return self._figures(act.values[0])
        is_by_one = question.groups == act.terms[:1] or (question.distinct and len(question.select) == 1)
        if is_whole and is_by_one and len(act.terms) == 2 and is_measure(act.terms[1]):
            return self._groups(*act.terms)
        if len(act.values) == question.limit == 1 and (placed := self._placed()):
            return placed
        items = [self._item(at) for at in range(len(act.values))]
        if act.rows and items[1:]:
            items = [f"({at}) {item}" for at, item in enumerate(items, 1)]
        rows = " ; ".join([*map(write.verbatim, items), *(f"and {more}" for more in self._more(len(items)))])
        words = self._english.query(question)
        return write.say("result", question=write.verbatim(words[0].upper() + words[1:]), rows=rows)

    def _figures(self, values: _Values) -> Sentence:
        act, write, term = self._act, self._write, self._act.terms[0]
        parts = {"wishes": self._wishes, "matches": write.counted(self._matches - act.gaps)}
        if act.terms == (Count(act.domain),):
            return write.say("count_one" if self._matches == 1 else "count", **parts)
        if isinstance(term, Share) and not act.terms[1:] and values[0] is not None:
            number, wish = self._value(term, values[0]), self._english.filters([term.meeting])
            return write.say("share", number=write.verbatim(number), wish=write.verbatim(wish), **parts)
        is_lone = not act.terms[1:] and isinstance(term, Aggregate) and term.statistic != "distinct_count"
        if is_lone and isinstance(term, Aggregate) and isinstance(term.of, Field) and term.of.table == act.domain:
            label = write.label(term.of.column)
            if values[0] is None:
                return write.say("sum_unknown", label=label, noun=write.noun, wishes=self._wishes)
            gaps = f" , leaving out {write.verbatim(f'{act.gaps:,}')} without one" if act.gaps > 0 else ""
            number = write.verbatim(self._value(term, values[0]))
            return write.say("sum", how=self._english.statistic(term), label=label, number=number, gaps=gaps, **parts)
        figures = [
            f"the {write.verbatim(self._english.term(term))} is {write.verbatim(self._value(term, value))}"
            for term, value in zip(act.terms, values, strict=True)
        ]
        return write.say("figures", figures=listed(figures), **parts)

    def _placed(self) -> Sentence | None:
        """The one row or group at a place in an order, if that order is all that chose it."""
        act, question, write, ranks = self._act, self._question, self._write, ranks_of(self._question)
        if (
            len(ranks) != 1
            or question.having
            or question.per
            or ranks[0].term not in act.terms
            or len({*act.terms}) < 2
        ):
            return None
        [rank] = ranks
        return write.say(
            "placed",
            matches=write.counted(self._matches),
            wishes=self._wishes,
            name=write.verbatim(self._item(0, without=rank.term)),
            extreme=write.verbatim(self._english.placed(rank, question.offset)),
            value=write.verbatim(self._value(rank.term, act.values[0][act.terms.index(rank.term)])),
        )

    def _groups(self, key: Term, measure: Term) -> Sentence:
        act, write, label = self._act, self._write, self._write.verbatim(self._english.term(key))
        is_kinds = self._question.distinct
        told = [(group, number) for group, number in act.values if group is not None or not is_kinds]
        count = act.count - len(act.values) + len(told)
        if not count:
            return write.say("sum_unknown", label=label, noun=write.noun, wishes=self._wishes)
        values = [write.verbatim(f"{self._value(key, group)} ({self._value(measure, n)})") for group, n in told]
        what = (
            f"{label} has {write.verbatim(f'{count:,}')} {'value' if count == 1 else 'values'} :"
            if is_kinds
            else f"the {write.verbatim(self._english.term(measure))} by {label} is"
        )
        values += self._more(len(act.values))
        return write.say("sum_values", nouns=plural(write.noun), wishes=self._wishes, what=what, values=listed(values))

    def _more(self, told: int) -> list[str]:
        return [f"{self._write.verbatim(f'{self._act.count - told:,}')} more"] * (self._act.count > told)

    def _item(self, at: int, without: Term | None = None) -> str:
        """A row's name, or else its first value, and then its other values with their labels."""
        act, spec = self._act, self._spec
        cells = [cell for cell in dict(zip(act.terms, act.values[at], strict=True)).items() if cell[0] != without]
        if act.rows:
            naming = [Field(act.domain, column) for column in spec.title or [str(spec.key)]]
            lead, cells = spec.name_of(act.rows[at]), [cell for cell in cells if cell[0] not in naming]
        else:
            cells.sort(key=lambda cell: is_measure(cell[0]))
            lead, cells = self._value(*cells[0]), cells[1:]
        rest = ", ".join(f"{self._english.term(term)} {self._value(term, value)}" for term, value in cells)
        return f"{lead} ({rest})" if rest else lead

    def _value(self, term: Term, value: str | float | None) -> str:
        column = term.of if isinstance(term, Aggregate) and term.statistic != "distinct_count" else None
        if isinstance(column, Field) and column.table == self._act.domain and isinstance(value, float | int):
            return self._write.amount(column.column, value)
        text = self._english.value(term, value)
        is_cut = len(text) > _MAX_CELL_CHARACTERS and self._act.count > 1
        return f"{text[:_MAX_CELL_CHARACTERS]}…" if is_cut else text
