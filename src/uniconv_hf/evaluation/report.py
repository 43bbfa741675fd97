"""An evaluation as one self-contained HTML page."""

import base64
import io
from pathlib import Path
from typing import Any

from jinja2 import Environment, StrictUndefined
from matplotlib.figure import Figure

from uniconv_hf.data.corpus import Corpus
from uniconv_hf.dialogue import Dialogue, flatten
from uniconv_hf.evaluation.attention import attention_maps
from uniconv_hf.evaluation.breakdown import LAST_TURN, Breakdown, worst_slots
from uniconv_hf.evaluation.evaluate import Evaluation
from uniconv_hf.metrics import Predictions, Scores
from uniconv_hf.runtime.network import Network
from uniconv_hf.tables import Database

PAGE = "index.html"
_MAX_WRONG_TURNS = 5000


def write_report(
    folder: Path, evaluation: Evaluation, network: Network, database: Database, corpus: Corpus, model_name: str
) -> Path:
    dialogues = [d for d in corpus.split(evaluation.figures["split"]) if d.id in evaluation.predictions]
    # The maps are of the turn, among the first dialogues' early ones, that brings the most values.
    early = [(dialogue, number) for dialogue in dialogues[:20] for number in range(min(2, len(dialogue.turns)))]
    shown, number = max(early, key=lambda place: len(flatten(place[0].turns[place[1]].state)))
    previous = evaluation.predictions[shown.id][number - 1].state if number else None
    attention = (shown.id, number + 1, attention_maps(network, database, shown, number, previous or {}))
    return write_page(folder, evaluation.figures, evaluation.predictions, dialogues, corpus, model_name, attention)


def write_page(
    folder: Path,
    figures: dict[str, Any],
    predictions: Predictions,
    dialogues: list[Dialogue],
    corpus: Corpus,
    model_name: str,
    attention: tuple[str, int, Any] | None = None,
) -> Path:
    """`attention` is a dialogue's id, a turn's number and its maps."""
    breakdown = Breakdown(predictions, dialogues, corpus)
    wrong, by_turn = breakdown.wrong_turns(), breakdown.by_turn()
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters["figure"] = lambda value: "–" if value is None else f"{value:.1f}"
    page = environment.from_string(Path(__file__).with_name("report.html.jinja").read_text(encoding="utf-8")).render(
        model=model_name,
        data=corpus.name,
        figures=figures,
        states=breakdown.states_by_domain(),
        replies=breakdown.replies_by_domain(),
        by_turn=by_turn,
        last_turn=LAST_TURN,
        chart=_chart(by_turn),
        worst=worst_slots(wrong),
        wrong=wrong[:_MAX_WRONG_TURNS],
        wrong_count=len(wrong),
        wrong_at={(turn.dialogue.id, turn.number): (place, turn.wrong) for place, turn in enumerate(wrong)},
        failed=[] if figures["inform"] is None else breakdown.failed_dialogues(),
        predictions=predictions,
        attention=attention,
    )
    folder.mkdir(parents=True, exist_ok=True)
    (folder / PAGE).write_text(page, encoding="utf-8")
    return folder / PAGE


def _chart(by_turn: dict[int, Scores]) -> str:
    """A PNG, in base 64."""
    figure = Figure(figsize=(6, 3), layout="constrained")
    axes, image = figure.subplots(), io.BytesIO()
    for name, label in (("joint_goal_accuracy", "Joint goal accuracy"), ("bleu", "BLEU")):
        if points := {turn: value for turn, scores in by_turn.items() if (value := getattr(scores, name)) is not None}:
            axes.plot(list(points), list(points.values()), marker="o", label=label)
            axes.legend()
    axes.set(xlabel="Turn", xticks=list(by_turn), ylim=(0, 102))
    figure.savefig(image, format="png", dpi=120)
    return base64.b64encode(image.getvalue()).decode()
