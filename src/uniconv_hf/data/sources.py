"""Finds a corpus's files by name, in a folder, in a zip archive, or behind an official name or a Hub id."""

import tempfile
import urllib.request
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from http.client import HTTPException
from pathlib import Path, PureWindowsPath

from rich.console import Console
from rich.progress import DownloadColumn, Progress

from uniconv_hf.cache import cache_folder
from uniconv_hf.errors import UniConvError
from uniconv_hf.hub import download, is_hub_id

_BUDZIANOWSKI = "https://github.com/budzianowski/multiwoz/raw/fe0c8e65cfcd8462bd33c86e35f21addc84ca82b/data"
OFFICIAL = {
    "multiwoz20": f"{_BUDZIANOWSKI}/MultiWOZ_2.0.zip",
    "multiwoz21": f"{_BUDZIANOWSKI}/MultiWOZ_2.1.zip",
    "multiwoz24": (
        "https://github.com/smartyfh/MultiWOZ2.4/raw/6807c1d85f547fcaae10494d26991d2d37c90a63/data/MULTIWOZ2.4.zip"
    ),
}
MAX_FILE_BYTES = 2 << 30
# zipfile raises RuntimeError for a password or an unknown compression, and EOFError for a member cut short.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)


def locate(source: str | Path) -> Path:
    """The folder or archive that `source` means. An official name or a Hub dataset is downloaded once."""
    path = Path(source).expanduser()
    if path.exists():
        return path
    name = str(source).lower()
    if name not in OFFICIAL:
        problem = f"No data at {str(source)!r}; give a folder, a zip archive, a Hub id, or {', '.join(OFFICIAL)}"
        if not is_hub_id(source):  # A slip in a local path.
            raise UniConvError(f"{problem}.")
        return download(str(source), problem, repo_type="dataset")
    archive = cache_folder() / f"{name}.zip"
    if not archive.exists():
        _download(OFFICIAL[name], archive)
    return archive


def _download(url: str, archive: Path) -> None:
    """The archive gets its name only once it is whole."""
    try:
        with tempfile.TemporaryDirectory(dir=archive.parent) as folder:
            partial = Path(folder) / archive.name
            _fetch(url, partial)
            with zipfile.ZipFile(partial) as opened:
                if damaged := opened.testzip():
                    raise zipfile.BadZipFile(f"{damaged} is damaged")
            partial.replace(archive)
    except (OSError, HTTPException, *_ZIP_ERRORS) as error:
        raise UniConvError(
            f"Could not download {url} ({error}); try again, or fetch it yourself and pass its path."
        ) from None


def _fetch(url: str, file: Path) -> None:
    with (
        urllib.request.urlopen(url, timeout=60) as response,
        file.open("wb") as output,
        Progress(*Progress.get_default_columns(), DownloadColumn(), console=Console(stderr=True)) as progress,
    ):
        task = progress.add_task(file.name, total=response.length)
        while block := response.read(1 << 16):
            progress.advance(task, output.write(block))
            if output.tell() > MAX_FILE_BYTES:
                raise OSError(f"it is over the limit of {MAX_FILE_BYTES >> 30} GiB")


def member_names(path: Path) -> list[str]:
    """The paths of a folder's or an archive's files, with forward slashes."""
    if path.is_dir():
        names = [file.relative_to(path).as_posix() for file in path.rglob("*") if file.is_file()]
    else:
        with _archive(path) as archive:
            names = [member.filename for member in archive.infolist() if not member.is_dir()]
    return sorted(name for name in names if not any(part.startswith((".", "__MACOSX")) for part in name.split("/")))


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """A folder itself, or an archive's files in a temporary one."""
    if path.is_dir():
        yield path
        return
    with tempfile.TemporaryDirectory() as folder:
        with _archive(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_FILE_BYTES:
                raise UniConvError(f"{path} unpacks to over {MAX_FILE_BYTES >> 30} GiB; unpack it and give the folder.")
            archive.extractall(folder)
        yield Path(folder)


def read_text(file: Path) -> str:
    if file.stat().st_size > MAX_FILE_BYTES:
        raise UniConvError(f"{file} is over the limit of {MAX_FILE_BYTES >> 30} GiB; split it.")
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UniConvError(f"{file} is not UTF-8 text; save it again as UTF-8.") from None


@contextmanager
def _archive(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except _ZIP_ERRORS as error:
        raise UniConvError(f"{path} is not a readable zip archive ({error}); give a whole one, or a folder.") from None


def read_files(path: Path, names: Iterable[str]) -> dict[str, bytes]:
    """The content of each file that has one of these lower-case names, whatever its folder and case."""
    wanted = set(names)
    try:
        if path.is_dir():
            sizes = {str(file.relative_to(path)): file.stat().st_size for file in path.rglob("*") if file.is_file()}
            return {name: (path / member).read_bytes() for name, member in _choose(path, sizes, wanted).items()}
        with _archive(path) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist() if not member.is_dir()}
            return {name: archive.read(member) for name, member in _choose(path, sizes, wanted).items()}
    except OSError as error:
        raise UniConvError(f"{path} cannot be read ({error}); check the path and its permissions.") from None


def _choose(path: Path, sizes: dict[str, int], wanted: set[str]) -> dict[str, str]:
    chosen: dict[str, str] = {}
    for member, size in sorted(sizes.items()):
        name = PureWindowsPath(member).name.lower()  # Some archivers separate folders with backslashes.
        if name not in wanted or "__MACOSX" in member:
            continue
        if name in chosen:
            raise UniConvError(f"{path} holds both {chosen[name]} and {member}; give a place with only one corpus.")
        if size > MAX_FILE_BYTES:
            raise UniConvError(f"{member} in {path} is over the limit of {MAX_FILE_BYTES >> 30} GiB; split it.")
        chosen[name] = member
    return chosen
