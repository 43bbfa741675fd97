import os
from pathlib import Path

import pytest

from uniconv_hf.data.multiwoz import read_multiwoz


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UNICONV_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def real_data():
    folder = os.environ.get("UNICONV_TEST_DATA")
    if not folder:
        pytest.skip("set UNICONV_TEST_DATA to a folder with MultiWOZ_2.1.zip and predictions/")
    return Path(folder)


@pytest.fixture(scope="session")
def multiwoz(real_data):
    return read_multiwoz(real_data / "MultiWOZ_2.1.zip")
