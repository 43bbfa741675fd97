"""Splits an evaluation by domain (the UniConv paper's Tables 6 and 7), by turn and by slot."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from uniconv_hf.data.corpus import Corpus
from uniconv_hf.dialogue import Dialogue, Pair, Turn, flatten
from uniconv_hf.metrics import Prediction, Predictions, Scores, score, wrong_slots
from uniconv_hf.metrics.state import StateCounts, count_states
from uniconv_hf.metrics.success import Failure, failures
from uniconv_hf.metrics.venues import Venues

LAST_TURN = 12
"""Later turns are counted with this one."""


@dataclass(frozen=True)
class WrongTurn:
    dialogue: Dialogue
    number: int
    predicted: dict[Pair, str]
    true: dict[Pair, str]
    wrong: list[Pair]


class Breakdown:
    def __init__(self, predictions: Predictions, dialogues: Sequence[Dialogue], corpus: Corpus) -> None:
        self._predictions, self._corpus, self._schema = predictions, corpus, corpus.schema
        self._dialogues = [dialogue for dialogue in dialogues if dialogue.id in predictions]
        first = predictions[self._dialogues[0].id][0]
        self._has_states, self._has_replies = first.state is not None, first.response is not None

    def states_by_domain(self) -> dict[str, StateCounts]:
        """Table 6. A domain's row covers its own slots, in the turns where either state has one of them."""
        if not self._has_states:
            return {}
        counts = {
            name: count_states(((ours.state or {}, true.state) for ours, true in self._turns(group)), self._schema)
            for name, group in self._by_size().items()
        }
        for domain, spec in self._schema.domains.items():
            states = (((ours.state or {}).get(domain), true.state.get(domain)) for ours, true in self._turns())
            own = type(self._schema)(domains={domain: spec}, variants=self._schema.variants)
            counts[domain] = count_states((({domain: a or {}}, {domain: b or {}}) for a, b in states if a or b), own)
        return {name: found for name, found in counts.items() if found.turns}

    def replies_by_domain(self) -> dict[str, Scores]:
        """Table 7. A domain's row covers the dialogues that are about it alone."""
        alone = {name: [d for d in self._dialogues if _domains(d) == {name}] for name in self._schema.domains}
        groups = self._by_size() | alone if self._has_replies else {}
        scores = {name: self._score(self._predictions, group) for name, group in groups.items() if group}
        return {name: found for name, found in scores.items() if found.inform is not None or found.bleu is not None}

    def by_turn(self) -> dict[int, Scores]:
        """Each turn's state and reply are scored as a dialogue of their own, so there is no Inform or Success."""
        scores = {}
        for number in range(1, LAST_TURN + 1):
            part = slice(number - 1, None if number == LAST_TURN else number)
            if dialogues := [replace(d, turns=d.turns[part], goals=None) for d in self._dialogues if d.turns[part]]:
                scores[number] = self._score({d.id: self._predictions[d.id][part] for d in dialogues}, dialogues)
        return scores

    def wrong_turns(self) -> list[WrongTurn]:
        return [
            WrongTurn(dialogue, number, flatten(ours.state), flatten(true.state), wrong)
            for dialogue in self._dialogues
            for number, (ours, true) in enumerate(self._turns([dialogue]))
            if ours.state is not None and (wrong := wrong_slots(ours.state, true.state, self._schema))
        ]

    def failed_dialogues(self) -> list[tuple[Dialogue, list[Failure]]]:
        """Those that fail Inform or Success, which the data must allow to be scored."""
        venues = Venues(self._corpus.tables, self._schema)
        judged = ((d, failures(self._predictions[d.id], d, venues, self._schema)) for d in self._dialogues)
        return [(dialogue, found) for dialogue, found in judged if found]

    def _turns(self, dialogues: Sequence[Dialogue] | None = None) -> Iterator[tuple[Prediction, Turn]]:
        for dialogue in self._dialogues if dialogues is None else dialogues:
            yield from zip(self._predictions[dialogue.id], dialogue.turns, strict=False)

    def _by_size(self) -> dict[str, list[Dialogue]]:
        return {
            "Multi-domain": [dialogue for dialogue in self._dialogues if len(_domains(dialogue)) > 1],
            "Single-domain": [dialogue for dialogue in self._dialogues if len(_domains(dialogue)) == 1],
        }

    def _score(self, predictions: Predictions, dialogues: list[Dialogue]) -> Scores:
        return score(predictions, dialogues, self._corpus.tables, self._schema, intervals=False, quiet=True)


def worst_slots(turns: Sequence[WrongTurn]) -> list[tuple[Pair, Counter[str]]]:
    """How often each slot is `missed`, `extra` or `different`, the worst first."""
    faults: dict[Pair, Counter[str]] = {}
    for turn in turns:
        for pair in turn.wrong:
            kind = "missed" if pair not in turn.predicted else "different" if pair in turn.true else "extra"
            faults.setdefault(pair, Counter())[kind] += 1
    return sorted(faults.items(), key=lambda item: -item[1].total())


def _domains(dialogue: Dialogue) -> set[str]:
    return set(dialogue.goals or (domain for turn in dialogue.turns for domain in turn.state))
