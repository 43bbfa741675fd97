import pytest
import torch

from uniconv_hf import UniConvConfig, UniConvError
from uniconv_hf.models.batch import END, IGNORE, START, UNKNOWN
from uniconv_hf.models.value_head import Source, ValueHead

SIZE, VOCABULARY = 16, 8
# After the two sentinels: a known word, two unknown ones, and another known one.
IDS = [END, START, 5, VOCABULARY, VOCABULARY + 1, 6]
COPYING = [(kind, s) for kind in ("pointer", "span", "pgn") for s in ("none", "enc", "sum", "cat")] + [("pgn", "pws")]


def make(kind, scheme, rows=2):
    torch.manual_seed(0)
    head = ValueHead(kind, scheme, SIZE, VOCABULARY, layers=1, dropout=0.0)
    source = Source(torch.randn(1, 4, SIZE), torch.tensor([IDS]), torch.zeros(rows).long(), torch.zeros(rows, 4))
    return head, source


@pytest.mark.parametrize(("kind", "scheme"), COPYING)
def test_only_a_csg_scheme_tells_two_unknown_words_apart(kind, scheme):
    head, source = make(kind, scheme)
    forced = torch.tensor([[VOCABULARY], [VOCABULARY + 1]] if kind == "pgn" else [[3], [4]])
    [step] = head.steps(torch.randn(SIZE).expand(2, -1), source, 1, forced)
    assert torch.equal(*step.next_input) == (scheme == "none")


def test_each_scheme_follows_its_formula():
    word, context, switch = torch.tensor([VOCABULARY + 1]), torch.randn(1, SIZE), torch.tensor([[0.25]])
    for scheme, formula in {
        "none": lambda w: w,
        "sum": lambda w: w + context,
        "cat": lambda w: torch.cat([w, context], 1),
        "pws": lambda w: 0.25 * w + 0.75 * context,
    }.items():
        head, _ = make("pgn", scheme)
        torch.testing.assert_close(
            head.combine(word, context, switch), formula(head.embedding(torch.tensor([UNKNOWN])))
        )
    assert make("pgn", "enc")[0].combine(word, context, switch) is context


@pytest.mark.parametrize(("kind", "scheme"), [("generate", "none"), *COPYING])
def test_every_head_learns_to_decode_its_labels(kind, scheme):
    head, source = make(kind, scheme, rows=3)
    words = [[5, 6] if kind == "generate" else [VOCABULARY, VOCABULARY + 1], [START], []]
    labels = {
        "pointer": [[3, 4, 0], [1, 0, IGNORE], [0, IGNORE, IGNORE]],
        "span": [[3, 4], [1, 1], [0, 0]],
    }.get(kind, [[*value, END] + [IGNORE] * (2 - len(value)) for value in words])
    start, optimizer = torch.randn(3, SIZE), torch.optim.Adam(head.parameters(), 0.03)
    for _ in range(60):
        optimizer.zero_grad()
        head.loss(start, source, torch.tensor(labels)).backward()
        optimizer.step()
    assert head.decode(start, source, 5) == words


@pytest.mark.parametrize(
    "labels",
    [
        [[END, IGNORE, IGNORE], [5, 6, END], [6, END, IGNORE]],
        [[END, IGNORE, IGNORE], [IGNORE] * 3, [END, IGNORE, IGNORE]],
        [[IGNORE] * 3] * 3,
    ],
)
def test_leaving_out_ended_values_changes_neither_loss_nor_gradient(labels):
    head, source = make("generate", "none", rows=3)
    start, labels = torch.randn(3, SIZE, requires_grad=True), torch.tensor(labels)
    steps = head.steps(start, source, 3, labels.clamp(min=0))
    logs = torch.stack([step.probabilities.log() for step in steps], 2)
    expected, loss = torch.nn.functional.nll_loss(logs, labels, reduction="sum"), head.loss(start, source, labels)
    torch.testing.assert_close(loss, expected)
    torch.testing.assert_close(*(torch.autograd.grad(one, [start, *head.parameters()]) for one in (loss, expected)))


def test_a_hidden_word_cannot_be_copied_and_probabilities_sum_to_one():
    head, source = make("pgn", "sum")
    source.bias[0, 1] = -torch.inf
    [step] = head.steps(torch.randn(2, SIZE), source, 1)
    assert (step.probabilities[:, VOCABULARY] > 0).tolist() == [False, True]
    torch.testing.assert_close(step.probabilities.sum(1), torch.ones(2))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"csg_scheme": "sum", "num_encoder_layers": 1}, "copies"),
        ({"csg_scheme": "pws", "value_head": "pointer", "num_encoder_layers": 1}, "pgn"),
        ({"csg_scheme": "sum", "value_head": "pgn"}, "num_encoder_layers"),
        ({"value_head": "copy"}, "generate, pointer, span, pgn"),
        ({"hidden_size": 100}, "multiple"),
        ({"max_history_turns": 0}, "1 or more"),
    ],
)
def test_an_impossible_config_is_refused(fields, message):
    with pytest.raises(UniConvError, match=message):
        UniConvConfig(**fields)
