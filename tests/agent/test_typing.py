from pathlib import Path

import pytest
import yaml

SUITE = yaml.safe_load((Path(__file__).parent / "typing_suite.yaml").read_bytes())
CASES = [
    pytest.param(case["say"], case["state"], id=f"{kind}: {case['say'][-1]}")
    for kind, cases in SUITE.items()
    for case in cases
]
