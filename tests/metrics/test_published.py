"""The scorer against the MultiWOZ leaderboard's figures for published outputs."""

import pytest

from uniconv_hf.metrics import Prediction, read_predictions, score
from uniconv_hf.metrics.names import Names
from uniconv_hf.metrics.references import reference


def scored(predictions, corpus):
    return score(predictions, corpus.split("test"), corpus.tables, corpus.schema, intervals=False)


@pytest.mark.parametrize(
    ("system", "dialogues", "inform", "success", "bleu", "joint_goal_accuracy"),
    [
        ("uniconv", 1000, 66.7, 58.7, 18.1, (49.7, 50.7)),
        ("labes", 944, 68.5, 58.1, 18.9, (40, 48)),
        ("ubar", 1000, 83.4, 70.3, 17.6, (40, 46)),
        ("pptod", 1000, 83.1, 72.7, 18.2, (40, 46)),
        ("mars", 1000, 88.9, 78.0, 19.9, (40, 46)),
    ],
)
def test_published_systems(real_data, multiwoz, system, dialogues, inform, success, bleu, joint_goal_accuracy):
    scores = scored(read_predictions(real_data / "predictions" / f"{system}.json", multiwoz.schema), multiwoz)
    assert scores.dialogues == dialogues
    assert (scores.inform, scores.success) == pytest.approx((inform, success), abs=1.0)
    assert scores.bleu == pytest.approx(bleu, abs=0.4)
    assert joint_goal_accuracy[0] <= scores.joint_goal_accuracy <= joint_goal_accuracy[1]


def test_the_corpus_against_itself(multiwoz):
    names = Names(multiwoz.schema)
    predictions = {
        dialogue.id: [Prediction(reference(turn.system, turn.spans, names), turn.state) for turn in dialogue.turns]
        for dialogue in multiwoz.split("test")
    }
    scores = scored(predictions, multiwoz)
    assert (scores.joint_goal_accuracy, scores.bleu) == pytest.approx((100, 100))
    assert (scores.inform, scores.success, scores.mean_length) == pytest.approx((92.6, 88.3, 14), abs=1.0)
