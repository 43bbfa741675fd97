"""`uniconv serve` as a process of its own."""

import re
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress


@contextmanager
def serving(folder, *options):
    """Gives the process and its address. It runs in `folder`, on a free loopback port."""
    command = [sys.executable, "-m", "uniconv_hf", "serve", "--port=0", *map(str, options)]
    with subprocess.Popen(command, cwd=folder, stderr=subprocess.PIPE, text=True) as process:
        try:
            lines = []
            for line in process.stderr:
                if found := re.search(r"Serving on (http://127\.0\.0\.1:\d+)", line):
                    break
                lines.append(line)
            else:
                raise AssertionError("".join(lines))
            process.log = lines
            threading.Thread(target=_drain, args=[process], daemon=True).start()
            yield process, found[1]
        finally:
            process.kill()


def _drain(process):
    with suppress(ValueError):
        for line in process.stderr:
            process.log.append(line)


def eventually(condition):
    assert any(condition() or threading.Event().wait(0.05) for _ in range(1200))


def ask(page, message):
    """Sends a message on the chat page, and waits for its reply."""
    from playwright.sync_api import expect

    replies = page.locator("#chat [data-testid=bot]")
    expect(replies.first).to_be_visible(timeout=30_000)
    expect(page.locator("#status")).to_be_empty(timeout=30_000)
    before = replies.count()
    page.get_by_placeholder("Type a message").fill(message)
    page.keyboard.press("Enter")
    expect(replies).to_have_count(before + 1, timeout=30_000)
    return replies.last.inner_text()
