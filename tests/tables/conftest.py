import time

import pytest

from uniconv_hf import Database


@pytest.fixture
def opened(tmp_path):
    """Writes files, by name, and opens their folder."""

    def open(files):
        for name, text in files.items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        return Database.open(tmp_path)

    return open


@pytest.fixture
def in_berlin():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "CET-1CEST,M3.5.0,M10.5.0/3")
        time.tzset()
        yield
    time.tzset()
