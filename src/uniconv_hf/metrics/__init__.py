"""The scorer: pure functions from predictions and labelled dialogues to the standard MultiWOZ figures."""

from uniconv_hf.metrics.predictions import Prediction, Predictions, read_predictions, write_predictions
from uniconv_hf.metrics.scores import Scores, score
from uniconv_hf.metrics.state import wrong_slots

__all__ = ["Prediction", "Predictions", "Scores", "read_predictions", "score", "write_predictions", "wrong_slots"]
