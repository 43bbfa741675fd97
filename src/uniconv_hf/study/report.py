"""Writes the paper's Table 2 and Figures 3 and 4 from a study's stored results."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import mean

from matplotlib.figure import Figure

from uniconv_hf.evaluation.csg import LONGEST, UNKNOWN_COUNTS
from uniconv_hf.study.grid import ALL_DOMAINS, HOSTS, RESTAURANT, ROWS, SCHEMES
from uniconv_hf.study.paper import TABLE_2
from uniconv_hf.study.results import Result, read_manifest, read_results

_Seeds = dict[tuple[str, str, int], list[Result]]
"""One domain's results, by host, scheme and ratio."""


def write_report(folder: Path) -> Path:
    manifest, by_domain = read_manifest(folder), defaultdict[str, _Seeds](lambda: defaultdict(list))
    for result in read_results(folder):
        by_domain[result.cell.domain][result.cell.host, result.cell.scheme, result.cell.ratio].append(result)
    changes = [*manifest.assignments, *([f"{manifest.max_minutes} minutes a cell"] if manifest.max_minutes else [])]
    lines = ["# The CSG study", "", f"On the test split of {manifest.data}."]
    lines.append(
        f"Reduced from the paper's settings: {', '.join(changes)}." if changes else "With the paper's settings."
    )
    for domain, seeds in sorted(by_domain.items()):
        lines += ["", f"## Domain: {domain}", *_table_2(seeds, domain), *_by_unknown_words(seeds), *_gains(seeds)]
    if by_domain:
        domain = RESTAURANT if RESTAURANT in by_domain else min(by_domain)
        _figure_3(by_domain[domain], domain).savefig(folder / "figure3.png", dpi=110)
        _figure_4(by_domain[domain], domain).savefig(folder / "figure4.png", dpi=110)
        lines += ["", "## Figures", "", "![Figure 3](figure3.png)", "", "![Figure 4](figure4.png)"]
    (folder / "README.md").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder / "README.md"


def _name(host: str, scheme: str) -> str:
    return HOSTS[host] if scheme == "none" else f"{HOSTS[host]} + {scheme}"


def _accuracies(results: Iterable[Result]) -> list[float]:
    return [result.figures["joint_goal_accuracy"] for result in results]


def _group_mean(results: Iterable[Result], grouping: str, group: str) -> float | None:
    found = [result.figures[grouping][group]["accuracy"] for result in results if group in result.figures[grouping]]
    return mean(found) if found else None


def _in_order(seeds: _Seeds) -> list[tuple[str, str, int]]:
    return sorted(seeds, key=lambda key: (key[2], ROWS.index(key[:2])))


def _table(title: str, about: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> list[str]:
    lines = [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows)]
    return ["", f"### {title}", "", about, "", *lines] if rows else []


def _table_2(seeds: _Seeds, domain: str) -> list[str]:
    ratios = sorted({ratio for _, _, ratio in seeds})

    def entry(host: str, scheme: str, ratio: int) -> str:
        found = _accuracies(seeds.get((host, scheme, ratio), ()))
        return f"{mean(found):.1f} ({TABLE_2[host, scheme][ratio // 10]})" if found else ""

    rows = [[_name(*row), *(entry(*row, ratio) for ratio in ratios)] for row in ROWS]
    about = "Joint accuracy by ratio, as the mean over seeds. The paper's Table 2 is in brackets"
    about += "." if domain == ALL_DOMAINS else ": it covers all domains, so compare its order of rows, not its level."
    return _table("Table 2", about, ["Tracker", *map(str, ratios)], [row for row in rows if any(row[1:])])


def _by_unknown_words(seeds: _Seeds) -> list[str]:
    rows = []
    for key in _in_order(seeds):
        shares = (_group_mean(seeds[key], "by_unknown_words", group) for group in UNKNOWN_COUNTS)
        rows.append([_name(*key[:2]), str(key[2]), *("" if share is None else f"{share:.1f}" for share in shares)])
    about = "The percentage of true values that are predicted, by how many of their words the vocabulary lacks."
    return _table("By unknown words", about, ["Tracker", "Ratio", *map(str.capitalize, UNKNOWN_COUNTS)], rows)


def _gains(seeds: _Seeds) -> list[str]:
    rows = []
    for host, scheme, ratio in _in_order(seeds):
        ours, plain = _accuracies(seeds[host, scheme, ratio]), _accuracies(seeds.get((host, "none", ratio), ()))
        if scheme != "none" and min(len(ours), len(plain)) > 1:
            gain, spread = mean(ours) - mean(plain), max(max(found) - min(found) for found in (ours, plain))
            listed = [", ".join(f"{accuracy:.1f}" for accuracy in found) for found in (plain, ours)]
            verdict = "yes" if round(gain, 1) > round(spread, 1) else "no"
            rows.append([_name(host, scheme), str(ratio), *listed, f"{gain:+.1f}", f"{spread:.1f}", verdict])
    header = ["Tracker", "Ratio", "Without CSG", "With it", "Gain", "Spread", "Gain exceeds spread"]
    return _table("Seeds", "The gain is between the means. The spread is the wider of the two ranges.", header, rows)


def _figure_3(seeds: _Seeds, domain: str) -> Figure:
    """The paper gives no numbers for its Figure 3, so its Table 2 is drawn below, on a scale of its own."""
    hosts = [host for host in HOSTS if any(key[0] == host for key in seeds)]
    figure = Figure(figsize=(0.8 + 3 * len(hosts), 6), layout="constrained")
    ours, papers = figure.subplots(2, len(hosts), sharex=True, sharey="row", squeeze=False)
    for here, paper, host in zip(ours, papers, hosts, strict=True):
        for colour, scheme in enumerate(SCHEMES):
            if ratios := sorted(key[2] for key in seeds if key[:2] == (host, scheme)):
                accuracies = [mean(_accuracies(seeds[host, scheme, ratio])) for ratio in ratios]
                here.plot(ratios, accuracies, marker="o", color=f"C{colour}", label=scheme)
                paper.plot(range(0, 101, 10), TABLE_2[host, scheme], color=f"C{colour}")
        here.set(title=f"{HOSTS[host]}, here")
        here.legend(loc="lower left")
        paper.set(title=f"{HOSTS[host]}, the paper's Table 2", xlabel="Out-of-vocabulary ratio (%)", xlim=(-5, 105))
    ours[0].set_ylabel(f"Joint accuracy ({domain})")
    papers[0].set_ylabel(f"Joint accuracy ({ALL_DOMAINS})")
    return figure


def _figure_4(seeds: _Seeds, domain: str) -> Figure:
    """At the lowest and the highest ratio. As in the paper, `cat` stands for CSG on a pointer-generator if it ran."""
    ratios = sorted({extreme(ratio for _, _, ratio in seeds) for extreme in (min, max)})
    figure = Figure(figsize=(2 + 4.5 * len(ratios), 3.6), layout="constrained")
    panels = figure.subplots(1, len(ratios), sharey=True, squeeze=False)[0]
    for axes, ratio in zip(panels, ratios, strict=True):
        for colour, host in enumerate(HOSTS):
            liked = ("cat", "sum") if (host, "pws") in ROWS else ("sum", "cat")
            ran = [scheme for scheme in (*liked, "enc", "pws") if (host, scheme, ratio) in seeds]
            for scheme in ("none", *ran[:1]):
                results = seeds.get((host, scheme, ratio), ())
                shares = {n: _group_mean(results, "by_length", str(n)) for n in range(1, LONGEST + 1)}
                if points := {length: share for length, share in shares.items() if share is not None}:
                    style = "o--" if scheme == "none" else "o-"
                    axes.plot(list(points), list(points.values()), style, color=f"C{colour}", label=_name(host, scheme))
        axes.set(
            title=f"Ratio {ratio}", xlabel=f"Words in the value ({LONGEST}: or more)", xticks=range(1, LONGEST + 1)
        )
        if axes.lines:
            axes.legend(fontsize="x-small", ncols=2, handlelength=4, loc="lower left")
    panels[0].set(ylabel=f"Values right, % ({domain})", ylim=(0, 103))
    return figure
