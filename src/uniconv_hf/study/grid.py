"""The cells of the study, and the two grids that have a name."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from uniconv_hf.data.oov import RATIOS, config_name, config_ratio
from uniconv_hf.errors import UniConvError

HOSTS = {"spanptr": "SpanPtr", "seqptr": "SeqPtr", "hd": "HD", "trade": "TRADE"}
SCHEMES = ("none", "enc", "sum", "cat", "pws")
ROWS = [(host, scheme) for host in HOSTS for scheme in SCHEMES if scheme != "pws" or host in ("hd", "trade")]
"""Table 2's 18."""
ALL_DOMAINS, RESTAURANT = "all", "restaurant"
REDUCED_SETTINGS = ("hidden_size=128", "epochs=12", "patience=3")


class Cell(NamedTuple):
    domain: str
    host: str
    scheme: str
    ratio: int
    seed: int

    @property
    def name(self) -> str:
        return f"{self.domain}-{self.host}-{self.scheme}-{config_name(self.ratio)}-seed{self.seed}"


def grid(
    hosts: Sequence[str] = (),
    schemes: Sequence[str] = (),
    ratios: Sequence[int] = (),
    seeds: Sequence[int] = (),
    domains: Sequence[str] = (),
) -> list[Cell]:
    """Every combination. An axis that is left empty is the paper's."""
    for kind, given, known in (("host", hosts, HOSTS), ("scheme", schemes, SCHEMES)):
        if unknown := [name for name in given if name not in known]:
            raise UniConvError(f"Unknown {kind} {unknown[0]!r}; use one of {', '.join(known)}.")
    rows = [(host, scheme) for host, scheme in ROWS if host in (hosts or HOSTS) and scheme in (schemes or SCHEMES)]
    if not rows:
        raise UniConvError("The scheme pws needs a pointer-generator; add the host hd or trade.")
    axes = domains or (ALL_DOMAINS, RESTAURANT), [config_ratio(config_name(r)) for r in ratios or RATIOS], seeds or [0]
    return list(dict.fromkeys(Cell(d, *row, ratio, seed) for d, ratio, seed, row in product(*axes, rows)))


def reduced_grid() -> list[Cell]:
    """For two cores. The cells that answer the paper's main claim come first."""
    cells = grid(["trade"], ["none", "sum"], [100], [0, 1, 2], [RESTAURANT])
    cells += grid(ratios=[100], domains=[RESTAURANT]) + grid((), ["none", "sum"], [0], (), [RESTAURANT])
    return list(dict.fromkeys(cells))
