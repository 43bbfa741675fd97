import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from invented_corpus import write_corpus

from uniconv_hf.data import sources
from uniconv_hf.errors import UniConvError


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        if self.server.length is not None:
            self.send_header("Content-Length", str(self.server.length))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("UNICONV_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def server(tmp_path, monkeypatch, cache):
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body = write_corpus(tmp_path / "served.zip").read_bytes()
        server.status, server.length, server.requests = 200, len(server.body), 0
        monkeypatch.setattr(sources, "OFFICIAL", {"multiwoz21": f"http://127.0.0.1:{server.server_port}/corpus.zip"})
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


def test_an_official_name_is_downloaded_once_with_progress_on_stderr(server, cache, capsys):
    assert sources.locate("multiwoz21").read_bytes() == server.body
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "100%" in printed.err
    assert list(cache.iterdir()) == [sources.locate("MultiWOZ21")]
    assert server.requests == 1


def test_a_download_needs_no_stated_length(server):
    server.length = None
    assert sources.locate("multiwoz21").read_bytes() == server.body


@pytest.mark.parametrize(
    "fault",
    [
        lambda body: (200, body[: len(body) // 2]),
        lambda body: (200, body[:100] + bytes(20) + body[120:]),
        lambda body: (200, b"<html>Sign in</html>"),
        lambda body: (404, b""),
    ],
    ids=["truncated", "damaged", "web page", "not found"],
)
def test_a_failed_download_leaves_nothing_and_can_be_tried_again(server, cache, fault):
    whole = server.body
    server.status, server.body = fault(whole)
    with pytest.raises(UniConvError, match=r"Could not download http://127\.0\.0\.1"):
        sources.locate("multiwoz21")
    assert not list(cache.iterdir())
    server.status, server.body = 200, whole
    assert sources.locate("multiwoz21").read_bytes() == whole


def test_an_interrupted_download_leaves_nothing(server, cache, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(sources.Progress, "advance", interrupt)
    with pytest.raises(KeyboardInterrupt):
        sources.locate("multiwoz21")
    assert not list(cache.iterdir())


def test_sizes_over_the_limit_are_refused(server, tmp_path, monkeypatch):
    monkeypatch.setattr(sources, "MAX_FILE_BYTES", 100)
    with pytest.raises(UniConvError, match="over the limit"):
        sources.locate("multiwoz21")
    with pytest.raises(UniConvError, match="over the limit"):
        sources.read_files(tmp_path / "served.zip", ["data.json"])


def test_a_cache_that_cannot_be_made_names_the_variable(cache):
    cache.touch()
    with pytest.raises(UniConvError, match="set UNICONV_CACHE"):
        sources.cache_folder()


def test_an_unknown_source_lists_the_official_names(tmp_path):
    assert sources.locate(tmp_path) == tmp_path
    with pytest.raises(UniConvError, match="multiwoz20, multiwoz21, multiwoz24"):
        sources.locate(tmp_path / "absent")


def archive(path, *members):
    with zipfile.ZipFile(path, "w") as opened:
        for member in members:
            opened.writestr(member, member)
    return path


@pytest.mark.parametrize("member", ["data.json", "a/b/Data.JSON", "a\\data.json"])
def test_a_member_is_found_whatever_its_folder_and_case(tmp_path, member):
    path = archive(tmp_path / "a.zip", member, "__MACOSX/data.json", "other.json")
    assert sources.read_files(path, ["data.json", "absent.json"]) == {"data.json": member.encode()}


def test_two_corpora_in_one_place_are_refused(tmp_path):
    with pytest.raises(UniConvError, match=r"both a/data\.json and b/data\.json"):
        sources.read_files(archive(tmp_path / "a.zip", "a/data.json", "b/data.json"), ["data.json"])


def test_a_file_that_is_no_archive_is_refused(tmp_path):
    (tmp_path / "a.zip").write_text("words")
    with pytest.raises(UniConvError, match="not a readable zip archive"):
        sources.read_files(tmp_path / "a.zip", ["data.json"])
