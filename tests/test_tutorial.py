import json
import re
from pathlib import Path

import httpx
import pytest
from pages import ROOT, blocks, commands
from server_process import serving

PAGE = ROOT / "docs" / "tutorial.md"


@pytest.mark.slow
def test_the_tutorial_goes_from_its_files_to_a_booking(uniconv, tmp_path, monkeypatch):
    """As written, but for a shorter training run."""
    monkeypatch.chdir(tmp_path)
    steps = [command for _, code in blocks(PAGE, "sh") for command in commands(code)]
    example, check, train, evaluate, chat, _, serve = steps
    for command in (example, check, [*train, "--set=max_steps=60", "--set=validation_dialogues=2"]):
        assert uniconv(*command)[0] == 0
    figures = json.loads(uniconv(*evaluate, "--json", "--agent", "--limit=15")[1])
    assert figures["joint_goal_accuracy"] > 70
    assert {"inform", "bleu"} <= figures["left_out"].keys()

    messages = re.findall(r'"(.*?)"', re.search(r'^Try ".*', PAGE.read_text(encoding="utf-8"), re.MULTILINE)[0])
    offer, price, _ = map(json.loads, uniconv(*chat, "--json", lines="\n".join(messages))[1].splitlines())
    assert offer["state"] == {"course": {"subject": "pottery", "day": "monday"}}
    assert "Clay Club" in offer["reply"]
    assert "£110" in price["reply"]

    [(_, callback)] = blocks(PAGE, "python")
    Path("bookings.py").write_text(callback)
    with serving(tmp_path, *serve[1:], "--no-page") as (_, address), httpx.Client(trust_env=False) as client:
        for message in messages:
            body = {"sender": "ann", "message": message}
            [reply] = client.post(f"{address}/webhooks/rest/webhook", json=body, timeout=60).json()
    assert re.search(r"\b[0-9A-F]{6}\b", reply["text"])
    assert "demo" not in reply["text"].lower()
