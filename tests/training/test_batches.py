from collections import Counter

import torch

from uniconv_hf.dialogue import Dialogue, flatten
from uniconv_hf.training.batches import Batches, count_turns, pieces, to_example
from uniconv_hf.training.settings import Settings


def test_an_epoch_holds_each_dialogue_once_and_depends_on_seed_and_number(make_model, small_dialogues, small_database):
    def epoch(number, **settings):
        return Batches(small_dialogues, small_database, make_model()[1], Settings(**settings)).epoch(number)

    batches = epoch(0, batch_turns=8)
    assert Counter(id(e.turns[0]) for batch in batches for e in batch) == Counter(
        id(d.turns[0]) for d in small_dialogues
    )
    assert max(map(count_turns, batches)) <= 10
    noisy = {"rename_rate": 1, "typing_rate": 1, "simulation_rate": 1}
    assert epoch(1, **noisy) == epoch(1, **noisy) != epoch(2, **noisy)
    assert epoch(1, **noisy) != epoch(1, seed=1, **noisy)


def test_shuffled_turns_come_once_each_and_apart(make_model, small_dialogues, small_database):
    settings, processor = Settings(shuffle_turns=True, batch_turns=8), make_model(paper=True)[1]
    examples = [e for batch in Batches(small_dialogues, small_database, processor, settings).epoch(0) for e in batch]
    ours, true = [id(turn) for e in examples for turn in e.turns], [id(t) for d in small_dialogues for t in d.turns]
    assert (len(examples), sorted(ours)) == (len(true), sorted(true))
    assert ours != true


def test_a_turn_is_given_the_state_before_it(small_dialogues):
    turns, example = small_dialogues[1].turns, to_example(small_dialogues[1])
    assert example.exchanges[:2] == [("", turns[0].user), (turns[0].system, turns[1].user)]
    assert [prior.state for prior in example.priors] == [{}, *(turn.state for turn in turns[:-1])]
    assert example.priors[2].ages == {"hotel": {"pricerange": 1, "area": 0}}


def test_planted_errors_change_the_inputs_and_never_the_labels(make_model, small_dialogues, small_database):
    settings = Settings(drop_value_rate=1, plant_value_rate=1)
    [example] = Batches(small_dialogues[1:2], small_database, make_model()[1], settings).epoch(0)[0]
    assert example.turns == small_dialogues[1].turns
    assert [len(flatten(prior.state)) for prior in example.priors] == [0, 1, 1, 1]


def test_own_states_take_the_place_of_the_true_previous_ones(make_model, small_dialogues, small_database):
    dialogue, settings = small_dialogues[1], Settings(rename_rate=1, drop_value_rate=1)
    states = [{"hotel": {"area": "west"}}] * len(dialogue.turns)
    [example] = Batches([dialogue], small_database, make_model()[1], settings, {dialogue.id: states}).epoch(0)[0]
    assert example.turns == dialogue.turns
    assert [prior.state for prior in example.priors] == [{}, *states[:-1]]
    assert example.priors[2].ages == {"hotel": {"area": 1}}


def test_titles_are_everyday_words_in_text_and_labels_alike(agent, small_dialogues, small_database):
    def names(title_rate):
        batches = Batches(
            small_dialogues, small_database, agent.processor, Settings(rename_rate=1, title_rate=title_rate)
        )
        for example in (example for batch in batches.epoch(0) for example in batch):
            said = " ".join(text for exchange in example.exchanges for text in exchange)
            values = flatten(example.turns[-1].state)
            yield from ((value, said) for (_, slot), value in values.items() if slot == "destination")

    def is_everyday(name):
        return all((agent.processor.tokenizer.token_to_id(word) or 5000) < 5000 for word in name.split())

    assert all(is_everyday(name) and name in said for name, said in names(1))
    assert not all(is_everyday(name) for name, _ in names(0))


def test_a_long_dialogue_is_cut_with_no_change_in_what_a_turn_sees(make_model, small_dialogues):
    model, processor = make_model()
    whole = to_example(Dialogue("long", [turn for dialogue in small_dialogues for turn in dialogue.turns]))
    cut = list(pieces([whole], model.config.max_history_turns))
    logits = [model(**processor.collate([example])).gate_logits for example in (whole, *cut)]
    assert len(cut) > 1
    torch.testing.assert_close(logits[0], torch.cat(logits[1:]), atol=1e-4, rtol=1e-4)
