"""The reader's data and its training loop, on a tiny model."""

from pathlib import Path
from random import Random

import pytest
import torch

from uniconv_hf import UniConvError, pretrained_path
from uniconv_hf.data.reading.composing import Composer, consents, mistyped
from uniconv_hf.data.reading.frames import Frames
from uniconv_hf.data.reading.multiwoz import multiwoz_lessons
from uniconv_hf.data.reading.phrasings import read_phrasings, read_synonyms
from uniconv_hf.data.reading.sgd import sgd_lessons
from uniconv_hf.data.reading.utterances import clinc_lessons
from uniconv_hf.models.reader.config import ReaderConfig
from uniconv_hf.models.reader.modeling import ReaderForUnderstanding
from uniconv_hf.models.reader.processor import ReaderProcessor
from uniconv_hf.reading import Context, Intent, Role
from uniconv_hf.training.reader.batches import losses, present
from uniconv_hf.training.reader.run import ReaderSettings, phrase_targets, train_reader

FOLDER = Path(__file__).parents[2] / "phrasings"
TABLES, PHRASINGS = read_phrasings(*sorted(FOLDER.glob("*.txt"), key=lambda file: file.stem != "tables"))
SYNONYMS = read_synonyms(FOLDER / "synonyms.tsv")


@pytest.fixture(scope="module")
def processor():
    return ReaderProcessor.from_pretrained(pretrained_path() / "reader")


def tiny():
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 1}
    model = ReaderForUnderstanding(ReaderConfig(**sizes, link_size=16, dropout=0.0))
    model.encoder.words.fill(torch.randn(model.config.vocab_size, 32))
    return model.eval()


def test_every_composed_word_has_its_labels():
    rng = Random(0)
    compose, frames = Composer(PHRASINGS, SYNONYMS, rng), Frames(FOLDER / "frames.yaml", PHRASINGS, rng)
    for number in range(600):
        question, target = present(mistyped(compose(frames() if number % 2 else None), rng), rng)
        assert len(question.words) == len(target.intents) == len(target.roles) > 0
        assert max(target.columns) <= len(question.columns)
        assert not {"{", "[", "]"} & set(question.words)


@pytest.mark.parametrize(
    ("context", "said", "expected"),
    [
        (Context.OFFER, [Intent.BOOK], True),
        (Context.OFFER, [Intent.BOOK, Intent.HEDGE], False),
        (Context.OFFER, [Intent.YES], False),
        (Context.PROPOSE, [Intent.YES], True),
        (Context.PROPOSE, [Intent.YES, Intent.DECLINE], False),
    ],
)
def test_consent_is_a_request_or_a_yes_without_a_doubt(context, said, expected):
    assert consents(context, said) == expected


@pytest.mark.parametrize(
    "line", ["any :: no move", "any :: <find> [x](is nowhere)", "need :: <find> x", "any :: <eat> x"]
)
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "bad.txt").write_text(f"@use hotel\n{line}\n")
    with pytest.raises(UniConvError, match=r"bad\.txt, line 2"):
        read_phrasings(FOLDER / "tables.txt", tmp_path / "bad.txt")


def test_a_corpus_gives_its_values_as_spans(small_corpus):
    dialogues = small_corpus.split("train")
    lessons = list(multiwoz_lessons(dialogues, small_corpus.schema, TABLES))
    assert {lesson.text for lesson in lessons} <= {turn.user for dialogue in dialogues for turn in dialogue.turns}
    spans = {(part.text.lower(), part.column) for lesson in lessons for part in lesson.parts if part.roles == {Role.IS}}
    assert ("3 nights", "bookstay") in spans


def test_the_public_corpora_are_read(real_data):
    clinc = clinc_lessons(real_data / "utterances.zip", TABLES["restaurant"], [TABLES["hotel"]], Random(0))
    assert next(clinc).parts[0].intents == {Intent.OTHER}
    sgd = sgd_lessons(real_data / "sgd.zip")
    assert {next(sgd).consents for _ in range(200)} == {True, False, None}


def test_training_learns_resumes_and_saves(processor, tmp_path):
    rng = Random(0)
    lessons = [Composer(PHRASINGS[::900], SYNONYMS, rng)() for _ in range(8)]
    questions, targets = zip(*(present(lesson, rng) for lesson in lessons), strict=True)

    def loss(model):
        inputs = processor(questions, lambda texts: model.embed(processor.phrases(texts)).detach().numpy())
        return sum(losses(model(**inputs), targets).values()).item()

    def run(model):
        phrases = phrase_targets(tiny(), processor, {"cheap": ["budget"]}, ["north"])
        settings = ReaderSettings(
            steps=60, batch_size=8, phrases=2, learning_rate=0.01, head_learning_rate=0.01, warmup_steps=2
        )
        train_reader(model, processor, lambda: rng.choice(lessons), phrases, tmp_path, settings, rng)
        return loss(model)

    trained = run(tiny())
    assert trained < loss(tiny()) / 2
    assert run(tiny()) == pytest.approx(trained)
    assert loss(ReaderForUnderstanding.from_pretrained(tmp_path / "reader")) == pytest.approx(trained, rel=0.1)
