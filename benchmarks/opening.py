"""How many of WikiTableQuestions' untidy tables open with no schema, and what is said of the rest.

    python benchmarks/opening.py FOLDER

FOLDER holds wiki.zip. A table opens if its schema is inferred and its rows can be listed. Anything but a `UniConvError`
is a crash, and stops the run.
"""

import argparse
import json
import logging
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

from uniconv_hf import Database, UniConvError


def refusal(file: Path) -> str | None:
    try:
        database = Database.open(file)
        database.rows(database.domains[0])
    except UniConvError as error:
        return str(error).replace(str(file), file.name)
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    logging.disable(logging.WARNING)
    with ZipFile(parser.parse_args().folder / "wiki.zip") as archive, TemporaryDirectory() as scratch:
        names = [name for name in archive.namelist() if name.endswith(".csv")]
        refusals = [message for name in names if (message := refusal(Path(archive.extract(name, scratch))))]
    opened = len(names) - len(refusals)
    figures = {"tables": len(names), "opened": opened, "share": round(opened / len(names), 4), "refusals": refusals}
    print(json.dumps(figures, indent=2, ensure_ascii=False))


if __name__ == "__main__":
    main()
