"""A study's folder: what it was started with, and one stored result for each finished cell."""

import json
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from uniconv_hf.errors import UniConvError, first_problem
from uniconv_hf.study.grid import Cell

FORMAT_VERSION = 1
_MANIFEST = "study.json"


class Manifest(BaseModel):
    """What all cells must share for their figures to be compared."""

    format_version: int = FORMAT_VERSION
    data: str
    data_fingerprint: str
    assignments: list[str]
    max_minutes: float | None


class Result(BaseModel):
    cell: Cell
    figures: dict[str, Any]
    """Those of `uniconv evaluate`, on the test split."""
    epochs: float
    best_epoch: float
    minutes: float


def start(folder: Path, manifest: Manifest) -> None:
    if (folder / _MANIFEST).is_file():
        stored = read_manifest(folder)
        for name in ("data_fingerprint", "assignments", "max_minutes"):
            if (before := getattr(stored, name)) != getattr(manifest, name):
                about = f"the data {stored.data}" if name == "data_fingerprint" else f"{name} {before}"
                raise UniConvError(
                    f"The study in {folder} was started with {about}; keep that, or give a new --output."
                )
    elif folder.exists() and not (folder.is_dir() and all(f.suffix == ".partial" for f in folder.iterdir())):
        raise UniConvError(f"{folder} exists and holds no study; give --output a new or empty folder.")
    else:
        _write(folder / _MANIFEST, manifest)


def read_manifest(folder: Path) -> Manifest:
    return _read(folder / _MANIFEST, Manifest)


def result_file(folder: Path, cell: Cell) -> Path:
    return folder / "results" / f"{cell.name}.json"


def write_result(folder: Path, result: Result) -> None:
    _write(result_file(folder, result.cell), result)


def read_results(folder: Path) -> list[Result]:
    return [_read(file, Result) for file in sorted(folder.glob("results/*.json"))]


def _read(file: Path, kind: Any) -> Any:
    try:
        raw = json.loads(file.read_bytes())
        if (version := raw.get("format_version", FORMAT_VERSION)) > FORMAT_VERSION:
            raise UniConvError(f"{file} has format_version {version}; upgrade uniconv-hf.")
        return kind.model_validate(raw)
    except ValidationError as error:
        raise UniConvError(f"{file}: {first_problem(error)}; remove it, and run the study again.") from None
    except (json.JSONDecodeError, AttributeError) as error:
        raise UniConvError(f"{file} is damaged ({error}); remove it, and run the study again.") from None


def _write(file: Path, record: BaseModel) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_suffix(".partial")
    partial.write_text(record.model_dump_json(indent=1) + "\n", encoding="utf-8")
    partial.replace(file)
