from pathlib import Path

import pytest
import yaml

SUITE = yaml.safe_load((Path(__file__).parent / "typing_suite.yaml").read_bytes())
CASES = [
    pytest.param(
        case["say"],
        case["state"],
        id=f"{kind}: {case['say'][-1]}",
        marks=[pytest.mark.xfail(reason=case["known_failure"], strict=True)] if "known_failure" in case else [],
    )
    for kind, cases in SUITE.items()
    for case in cases
]


@pytest.mark.parametrize(("lines", "state"), CASES)
def test_peoples_typing_gives_the_right_state(agent, lines, state):
    chat = agent.conversation()
    for user, system in zip(lines[:-1:2], lines[1::2], strict=True):
        chat.observe(user, system)
    assert chat.say(lines[-1]).state == state
