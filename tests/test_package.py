"""The package as users get it."""

import ast
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
SOURCE = ROOT / "src" / "uniconv_hf"
TURN = {"agent", "understand", "decide", "respond", "diary"}
"""agent/ holds both the conversation, which calls the others, and the records that they pass on."""
LAYERS = [
    {"cli"},
    {"serve", "study", "trials"},
    {"training"},
    {"evaluation"},
    TURN,
    {"runtime"},
    {"models"},
    {"data"},
    {"tables", "metrics"},
    {"query"},
    {"language"},
]


def files(folder):
    return {file.relative_to(folder) for file in folder.rglob("*") if file.is_file() and file.suffix != ".pyc"}


def test_the_wheel_has_every_file_and_chats_offline_outside_the_checkout(tmp_path, monkeypatch):
    monkeypatch.delenv("HF_HUB_DISABLE_PROGRESS_BARS", raising=False)  # An earlier test's command may have set it.
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    [wheel] = tmp_path.glob("*.whl")
    shutil.unpack_archive(wheel, tmp_path / "site", "zip")
    assert wheel.stat().st_size <= 75_000_000
    assert Path("py.typed") in files(tmp_path / "site" / "uniconv_hf") == files(SOURCE)
    program = "import sys, uniconv_hf.cli as cli; print(cli.__file__, file=sys.stderr); cli.main()"
    run = subprocess.run(
        [sys.executable, "-c", program, "chat", "--json"],
        input=b"A cheap place to eat in the centre, please.\n\xff\xfe\n",
        env=os.environ | {"PYTHONPATH": str(tmp_path / "site"), "HF_HUB_OFFLINE": "1", "HF_HOME": str(tmp_path / "hf")},
        cwd=tmp_path,
        capture_output=True,
        check=True,
    )
    assert run.stderr.decode().splitlines() == [str(tmp_path / "site" / "uniconv_hf" / "cli" / "__init__.py")]
    first, _ = map(json.loads, run.stdout.splitlines())
    assert first["state"] == {"restaurant": {"pricerange": "cheap", "area": "centre"}}


def test_imports_point_down_and_models_know_no_data():
    rank = {name: number for number, layer in enumerate(LAYERS) for name in layer}
    for file in SOURCE.glob("*/**/*.py"):
        modules = [n.module or "" for n in ast.walk(ast.parse(file.read_bytes())) if isinstance(n, ast.ImportFrom)]
        layer = file.relative_to(SOURCE).parts[0]
        used = {module.split(".")[1] for module in modules if module.startswith("uniconv_hf.")} & rank.keys() - {layer}
        assert all(rank[other] > rank[layer] or {other, layer} <= TURN for other in used), file
        assert layer != "models" or used <= {"query", "language"}, file
