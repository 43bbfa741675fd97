"""Plots precision against coverage, from the files that `questions.py --never-ask --output` wrote.

python benchmarks/precision_plot.py spider-dev.jsonl wtq.jsonl --output docs/coverage.png
"""

import argparse
import json
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

FEWEST_ANSWERS = 30
"""Below this, precision is mostly chance."""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--output", type=Path, required=True)
    options = parser.parse_args()
    figure = Figure((6.4, 4), layout="constrained")
    axes = figure.subplots()
    for file in options.files:
        lines = [json.loads(line) for line in file.read_text(encoding="utf-8").splitlines()]
        answers = sorted((line for line in lines if line["sure"]), key=lambda line: -line["confidence"])
        counts = np.arange(1, len(answers) + 1)
        coverage, precision = 100 * counts / len(lines), 100 * np.cumsum([line["right"] for line in answers]) / counts
        axes.plot(coverage[FEWEST_ANSWERS:], precision[FEWEST_ANSWERS:], label=file.stem)
    axes.set(xlabel="Questions answered, surest first (%)", ylabel="Answers that are right (%)", xlim=(0, 100))
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(options.output, dpi=110)


if __name__ == "__main__":
    main()
