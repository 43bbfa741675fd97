import re
from dataclasses import replace

import pytest

from uniconv_hf.evaluation.breakdown import Breakdown, worst_slots
from uniconv_hf.evaluation.evaluate import evaluate_network
from uniconv_hf.evaluation.report import write_page, write_report
from uniconv_hf.metrics import Prediction, score
from uniconv_hf.runtime.loading import as_network

MARKUP = "<img src=x onerror=alert(1)>"


def test_one_missed_value_shows_in_its_domain_turn_and_slot(small_corpus):
    dialogues = small_corpus.splits["test"]
    predictions = {d.id: [Prediction(state=turn.state) for turn in d.turns] for d in dialogues}
    hotel = dialogues[1]
    predictions[hotel.id][0] = Prediction(state={})
    breakdown = Breakdown(predictions, dialogues, small_corpus)
    accuracies = {name: counts.joint_goal_accuracy for name, counts in breakdown.states_by_domain().items()}
    lowered = 100 * (len(hotel.turns) - 1) / len(hotel.turns)
    assert {name: value for name, value in accuracies.items() if value < 100} == {
        "Single-domain": lowered,
        "hotel": lowered,
    }
    assert [round(scores.joint_goal_accuracy) for scores in breakdown.by_turn().values()][:2] == [67, 100]
    assert dict(worst_slots(breakdown.wrong_turns())) == {
        ("hotel", slot): {"missed": 1} for slot in hotel.turns[0].state["hotel"]
    }


@pytest.mark.parametrize(
    "fields", [{}, *({"paper": True, "task": t} for t in ("dst", "context_to_text", "end_to_end"))]
)
def test_the_report_is_self_contained_and_escapes_dialogue_text(
    make_model, small_corpus, small_database, tmp_path, fields
):
    marked = [
        replace(d, id=d.id + MARKUP, turns=[replace(turn, user=turn.user + MARKUP) for turn in d.turns])
        for d in small_corpus.splits["test"]
    ]
    corpus = replace(small_corpus, splits={"test": marked})
    network = as_network(*make_model(max_reply_length=4, **fields))
    result = evaluate_network(network, small_database, corpus)
    page = write_report(tmp_path, result, network, small_database, corpus, "m").read_text(encoding="utf-8")
    assert (MARKUP in page, "&lt;img src=x" in page) == (False, True)
    assert {address[:5] for address in re.findall(r'(?:src|href)="(?!#)([^"]*)', page)} == {"data:"}
    config = network.design
    assert ['id="states"' in page, "Wrong turns" in page, "slot.0." in page] == [config.tracks] * 3
    assert ['id="replies"' in page, "reply.0." in page] == [config.replies] * 2
    if config.tracks:
        assert re.search(f"<td>slot_accuracy<td>{result.figures['slot_accuracy']:.1f}<", page)


def test_the_wrong_turns_can_be_filtered_in_a_browser(uniconv, make_model, small_archive, tmp_path, browser):
    untrained = tmp_path / "model"  # A trained one might have no wrong turn to show.
    for part in make_model(max_reply_length=4):
        part.save_pretrained(untrained)
    assert uniconv("evaluate", "--model", untrained, "--data", small_archive, "--report", tmp_path)[0] == 0
    page = browser.new_page()
    page.goto((tmp_path / "index.html").as_uri())
    for box, items in (("#filter", "turns"), ("#failed-filter", "failed")):
        for words, has_any in (("", True), ("hotel", True), ("no such words", False)):
            page.fill(box, words)
            count = page.locator(f"#{items} details:visible").count()
            assert (count > 0, page.inner_text(f"#{items}-count")) == (has_any, str(count))
    page.fill("#failed-filter", "")
    page.locator("#failed summary").first.click()
    link = page.locator("#failed a").first
    link.click()
    assert page.locator(f"{link.get_attribute('href')} table").is_visible()


def test_a_failed_dialogue_has_its_goal_its_numbered_turns_and_links_to_the_wrong_ones(small_corpus, tmp_path):
    hotel = small_corpus.splits["test"][1]
    predictions = {hotel.id: [Prediction("hello", {} if n == 1 else turn.state) for n, turn in enumerate(hotel.turns)]}
    scores = score(predictions, [hotel], small_corpus.tables, small_corpus.schema).as_dict()
    figures = scores | {"scored": "network", "split": "test"}
    page = write_page(tmp_path, figures, predictions, [hotel], small_corpus, "m").read_text(encoding="utf-8")
    failed = page.partition('<div id="failed">')[2]
    assert ", ".join(map("=".join, hotel.goals["hotel"].constraints.items())) in failed
    assert re.findall(r"<tr( class=wrong)?><td>(\d+)<", failed) == [
        (" class=wrong" * (number == 2), str(number)) for number in range(1, len(hotel.turns) + 1)
    ]
    [target] = re.findall(r'href="#(.*?)"', failed)
    assert f'<details id="{target}"><summary>{hotel.id}, turn 2 (' in page


def test_a_failed_dialogue_says_why(small_corpus):
    dialogues = small_corpus.splits["test"]
    predictions = {
        d.id: [Prediction("[name] [phone] [address] [postcode] [ref] [id]", t.state) for t in d.turns]
        for d in dialogues
    }
    hotel = dialogues[1]
    reasons = []
    for response in ("hello", "[name]"):
        predictions[hotel.id] = [Prediction(response, turn.state) for turn in hotel.turns]
        failed = {d.id: own for d, own in Breakdown(predictions, dialogues, small_corpus).failed_dialogues()}
        reasons.append([(failure.of_inform, failure.reason.partition(" (")[0]) for failure in failed[hotel.id]])
    lacking = (False, "no reply gave the ref")
    assert reasons == [[(True, "no reply gave a name while the state matched a row"), lacking], [lacking]]
