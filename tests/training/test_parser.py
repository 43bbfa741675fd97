"""The parser's training, on a tiny model."""

from pathlib import Path

import pytest
import torch

from uniconv_hf import pretrained_path
from uniconv_hf.data.parsing.written import written_examples
from uniconv_hf.models.parser.modeling import ParserForQueries
from uniconv_hf.models.reader.config import ReaderConfig
from uniconv_hf.models.reader.modeling import ReaderForUnderstanding
from uniconv_hf.models.reader.processor import ReaderProcessor
from uniconv_hf.training.parser.run import ParserSettings, Trainer, new_parser

EXAMPLES = list(written_examples(Path(__file__).parents[2] / "phrasings" / "programs" / "needs.txt"))[:4]
STEPS = 60


def trainer(steps):
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2, "num_hidden_layers": 3}
    reader = ReaderForUnderstanding(ReaderConfig(**sizes, link_size=16, dropout=0.0))
    reader.encoder.words.fill(torch.randn(reader.config.vocab_size, 32))
    settings = ParserSettings(steps=steps, batch_size=4, part_size=4, warmup_steps=2, learning_rate=0.005)
    return Trainer(new_parser(reader), ReaderProcessor.from_pretrained(pretrained_path() / "reader"), settings)


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    output, own = tmp_path_factory.mktemp("parser"), trainer(STEPS)
    own.run({"written": (1, EXAMPLES)}, {}, output)
    return own, output


def test_it_learns_a_few_programs(trained):
    assert (trainer(STEPS).accuracy(EXAMPLES), trained[0].accuracy(EXAMPLES) >= 50) == (0, True)


def test_the_reader_stays_as_it_was(trained):
    before, after = trainer(STEPS).model.state_dict(), trained[0].model.state_dict()
    assert {name.split(".")[0] for name in before if not torch.equal(before[name], after[name])} == {"parser"}


def test_a_finished_run_is_taken_up_and_not_repeated(trained):
    own, output = trained
    again = trainer(STEPS)
    again.run({"written": (1, [])}, {}, output)
    torch.testing.assert_close(again.model.state_dict(), own.model.state_dict())


def test_what_it_saves_loads(trained):
    own, output = trained
    loaded = Trainer(ParserForQueries.from_pretrained(output / "reader"), own.processor, own.settings)
    assert loaded.accuracy(EXAMPLES) == own.accuracy(EXAMPLES)
