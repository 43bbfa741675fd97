import pytest

from uniconv_hf import UniConvError
from uniconv_hf.dialogue import Dialogue, Turn
from uniconv_hf.models.batch import END, IGNORE, UNKNOWN, Gate
from uniconv_hf.models.encoder import MAX_EXCHANGE_TOKENS
from uniconv_hf.training.batches import to_example


@pytest.fixture(scope="module")
def processor(make_model):
    return make_model()[1]


def user(text):
    return {"role": "user", "content": text}


def read(processor, text, pair, keys, previous=None):
    """The state that results from decoding these words for one pair."""
    [reader] = processor([user(text)], previous)["readers"]
    index = processor.schema.pairs.index(pair)
    gates = [Gate.UPDATE if number == index else Gate.KEEP for number in range(len(processor.schema.pairs))]
    return reader.read(gates, {index: reader.transcript.extended_ids(keys)})


def test_a_copied_value_keeps_its_accents_and_punctuation(processor):
    state = read(processor, "Is Zoë’s Café-Bar open?", ("restaurant", "name"), ["zoes", "cafe", "bar"])
    assert state == {"restaurant": {"name": "zoë's café-bar"}}


@pytest.mark.parametrize(
    ("text", "pair", "keys", "value"),
    [
        ("at 7pm", ("restaurant", "booktime"), ["19:00"], "19:00"),
        ("half past six", ("restaurant", "booktime"), ["06:30"], "18:30"),
        ("half past six", ("train", "leaveat"), ["06:30"], "06:30"),
        ("twelve of us", ("hotel", "bookpeople"), ["12"], "12"),
        ("a Guest House", ("hotel", "type"), ["guest", "house"], "guesthouse"),
        ("the center", ("hotel", "area"), ["center"], "centre"),
    ],
)
def test_a_value_is_written_by_its_slots_kind(processor, text, pair, keys, value):
    assert read(processor, text, pair, keys) == {pair[0]: {pair[1]: value}}


def test_a_word_that_is_nowhere_leaves_the_value_as_it_was(processor):
    previous = {"hotel": {"name": "linnet lodge"}}
    assert read(processor, "Hm", ("hotel", "name"), ["zzz"], previous) == previous


def test_gates_and_values_are_labelled_from_the_change_of_state(processor):
    first = {"hotel": {"area": "north", "stars": "3", "type": "guesthouse"}}
    second = {"hotel": {"area": "dontcare", "type": "guest house", "name": "zorbo inn", "bookday": "neverday"}}
    batch = processor.collate([to_example(Dialogue("d", [Turn("North", first), Turn("Zorbo Inn", second)]))])
    gates = dict(zip(processor.schema.pairs, batch["gate_labels"][1].tolist(), strict=True))
    assert [gates["hotel", slot] for slot in ("area", "stars", "type", "name", "phone")] == [
        *(Gate.DONTCARE, Gate.DELETE, Gate.KEEP, Gate.UPDATE, IGNORE)
    ]
    size = len(processor.values)
    assert batch["value_labels"][-2:].tolist() == [[UNKNOWN, END, IGNORE], [size, size + 1, END]]


def test_any_length_fits_the_encoder(processor):
    inputs = processor([user("a"), {"role": "assistant", "content": "word " * 900}, user("! " * 900)])
    assert (inputs["token_turns"] == 1).sum() == MAX_EXCHANGE_TOKENS


def test_no_held_out_word_is_in_a_vocabulary(processor, small_corpus):
    reference = small_corpus.splits["test"][0].turns[1].booked["restaurant"][0]["ref"].lower()
    trained = small_corpus.splits["train"][0].turns[1].booked["restaurant"][0]["ref"].lower()
    assert (reference in processor.tokenizer.get_vocab(), trained in processor.tokenizer.get_vocab()) == (False, True)


@pytest.mark.parametrize(
    ("messages", "state", "message"),
    [
        ("Hello", None, "list of messages"),
        ([], None, "list of messages"),
        ([{"role": "assistant", "content": "Hi"}], None, "end with the user"),
        ([{"role": "user", "content": None}], None, "not a message"),
        ([user("Hi")], {"hotel": {"colour": "red"}}, "Unknown slot 'colour'"),
        ([user("Hi")], {"hotel": {"stars": 4}}, "strings"),
        ([[user("Hi")], [user("Hi")]], [{}], "2 conversations but 1 states"),
    ],
)
def test_bad_input_is_named(processor, messages, state, message):
    with pytest.raises(UniConvError, match=message):
        processor(messages, state)
