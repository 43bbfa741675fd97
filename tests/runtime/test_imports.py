"""What a fresh process imports."""

import subprocess
import sys

import pytest
from pages import ROOT

COMMAND = """
import sys
from uniconv_hf.cli import main
if sys.argv[1] == "serve":
    import uvicorn
    from fastapi.testclient import TestClient

    def run(server, _):
        with TestClient(server.config.app) as client:
            client.post("/webhooks/rest/webhook", json={"sender": "a", "message": "A hotel"}).raise_for_status()
    uvicorn.Server.run = run
try:
    main()
except SystemExit as stop:
    print(stop.code, *sorted({"torch", "transformers", "onnxruntime"} & sys.modules.keys()))
"""


def last_line(folder, *arguments):
    done = subprocess.run(
        [sys.executable, "-c", *arguments], input="A hotel\n", cwd=folder, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()[-1]


@pytest.mark.parametrize(
    ("command", "printed"),
    [
        (["chat"], "0 onnxruntime"),
        (["serve", "--port=0"], "0 onnxruntime"),
        (["--help"], "0"),
        (["init", ROOT / "examples" / "cars.csv", "--output=."], "0"),
        (["bookings", "none"], "2"),
    ],
)
def test_a_command_imports_no_more_than_it_needs(tmp_path, command, printed):
    assert last_line(tmp_path, COMMAND, *command) == printed


@pytest.mark.parametrize(
    "imports",
    ["import uniconv_hf, transformers", "import transformers, uniconv_hf", "import uniconv_hf.models.modeling"],
)
def test_the_auto_classes_and_the_pipeline_are_registered_in_any_order(tmp_path, imports):
    program = f"""{imports}
from transformers import AutoConfig
from transformers.pipelines import get_supported_tasks
print(type(AutoConfig.for_model("uniconv")).__name__, "task-oriented-dialogue" in get_supported_tasks())
"""
    assert last_line(tmp_path, program) == "UniConvConfig True"


WATCH = """
import os, sys

class Watch:
    def find_spec(self, name, path=None, target=None):
        if name == "onnxruntime":
            print(os.environ.get("ORT_DISABLE_TELEMETRY"), flush=True)
            os._exit(0)

sys.meta_path.insert(0, Watch())
"""


@pytest.mark.parametrize(
    "program",
    [
        "import uniconv_hf.runtime.sessions",
        "from uniconv_hf import Agent; Agent.from_pretrained()",
        "from uniconv_hf.cli import main; sys.argv[1:] = ['chat']; main()",
        "import uniconv_hf, onnxruntime",
    ],
)
def test_telemetry_is_off_before_onnx_runtime_is_imported(tmp_path, monkeypatch, program):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    assert last_line(tmp_path, WATCH + program) == "1"
