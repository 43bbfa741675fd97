"""A fixed part of each benchmark on tables. The floors lie a few answers under what the packaged parser gets."""

import json
import subprocess
import sys

import pytest
from pages import ROOT

pytestmark = [pytest.mark.slow, pytest.mark.packaged]


def figures(script, data, *options):
    command = [sys.executable, ROOT / "benchmarks" / script, "--data", data, *options]
    return json.loads(subprocess.run(command, check=True, capture_output=True).stdout)


@pytest.mark.parametrize(
    ("name", "every", "part", "least_right", "most_wrong"),
    [
        ("spider-dev", 6, "spider-dev", 57, 13),
        ("sparc-dev", 6, "follow-ups", 30, 13),
        ("cosql-dev", 4, "follow-ups", 34, 15),
        ("wtq", 25, "wtq", 22, 18),
    ],
)
def test_peoples_questions(real_data, name, every, part, least_right, most_wrong):
    found = figures("questions.py", real_data, "--set", name, "--every", str(every))[part]
    assert (found["right_and_sure"] >= least_right, found["wrong_and_sure"] <= most_wrong) == (True, True), found


@pytest.mark.parametrize(("part", "least"), [("questions", 88), ("conversations", 79)])
def test_searches(real_data, part, least):
    assert figures("tables.py", real_data, "--only", part, "--every", "8")[part]["mean"] >= least
