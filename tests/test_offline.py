"""The commands reach nothing unasked, and leave nothing in the user's home. strace sees native libraries too."""

import asyncio
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from mcp import Client, StdioServerParameters, stdio_client

pytestmark = pytest.mark.packaged
CARS = Path(__file__).parents[1] / "examples" / "cars.csv"
QUESTION = "The cheapest car"


@pytest.fixture
def traced(tmp_path):
    """A command's first words and its environment. Once the test has run it, its calls and its home are checked."""
    calls, home = tmp_path / "calls", tmp_path / "home"
    strace = ["strace", "-f", "--seccomp-bpf", "-o", str(calls), "-e", "trace=execve,connect,sendto,sendmsg,sendmmsg"]
    if not shutil.which("strace") or subprocess.run([*strace, "true"], capture_output=True).returncode:
        pytest.skip("install strace, and allow it to trace")
    home.mkdir()
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "HF_", "XDG_"))}
    yield [*strace, sys.executable, "-m", "uniconv_hf"], environment | {"HOME": str(home)}
    assert "uniconv_hf" in calls.read_text()
    assert [line for line in calls.read_text().splitlines() if "sa_family=AF_INET" in line] == []
    assert list(home.rglob("*")) == []


def test_chat(agent, traced):
    command, environment = traced
    run = subprocess.run(
        [*command, "chat", "--database", CARS], input=QUESTION, env=environment, capture_output=True, text=True
    )
    assert "£" in run.stdout, run.stderr


def test_serve(agent, traced, tmp_path):
    command, environment = traced
    command = [*command, "serve", "--port=0", "--database", CARS]
    with subprocess.Popen(command, cwd=tmp_path, env=environment, stderr=subprocess.PIPE, text=True) as process:
        address = next(found[1] for line in process.stderr if (found := re.search(r"Serving on (\S+),", line)))
        try:
            body = {"sender": "ann", "message": QUESTION}
            assert "£" in httpx.post(f"{address}/webhooks/rest/webhook", json=body, timeout=60, trust_env=False).text
        finally:
            os.kill(int((tmp_path / "calls").read_text().split()[0]), signal.SIGINT)


def test_mcp(agent, traced, tmp_path):
    (program, *arguments), environment = traced
    arguments += ["mcp", "--database", str(CARS)]

    async def talk():
        server = StdioServerParameters(command=program, args=arguments, cwd=tmp_path, env=environment)
        async with Client(stdio_client(server)) as client:
            return await client.call_tool("say", {"conversation_id": "ann", "message": QUESTION})

    assert "£" in asyncio.run(talk()).content[0].text
