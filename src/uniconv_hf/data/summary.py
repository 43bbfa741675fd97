"""A corpus in a few lines, for `uniconv check`."""

from collections import Counter
from collections.abc import Iterator

from uniconv_hf.data.corpus import Corpus
from uniconv_hf.dialogue import Pair, flatten

_VALUES_SHOWN = 4


def summary(corpus: Corpus) -> Iterator[str]:
    for split, dialogues in corpus.splits.items():
        if turns := [turn for dialogue in dialogues for turn in dialogue.turns]:
            parts = {"replies": "system", "requests": "requested", "acts": "acts"}
            known = [
                f"{sum(getattr(t, part) is not None for t in turns):,} with {name}" for name, part in parts.items()
            ]
            yield f"{split}: {len(dialogues):,} dialogues, {len(turns):,} turns ({', '.join(known)})"
    values: dict[Pair, Counter[str]] = {pair: Counter() for pair in corpus.schema.pairs}
    for dialogue in (dialogue for dialogues in corpus.splits.values() for dialogue in dialogues):
        for pair, value in dict.fromkeys(item for turn in dialogue.turns for item in flatten(turn.state).items()):
            values[pair][value] += 1
    yield f"schema: {'inferred' if corpus.schema_is_inferred else 'given'}"
    for domain, spec in corpus.schema.domains.items():
        table = f"{len(corpus.tables[domain]):,} rows, named by {spec.key}" if domain in corpus.tables else "no table"
        booking = "no booking" if spec.booking is None else f"a booking needs {', '.join(spec.booking) or 'nothing'}"
        yield f"{domain}: {table}; {booking}"
        for name, slot in spec.slots.items():
            found = values[domain, name]
            role = "asked about" if not slot.tracked else "filters" if slot.filters and spec.key else "tracked"
            shown = ", ".join(value for value, _ in found.most_common(_VALUES_SHOWN))
            labels = f"{len(found):,} values: {shown}{', ...' * (len(found) > _VALUES_SHOWN)}" if found else ""
            yield f"  {name:<16} {slot.kind:<8} {role:<12} {labels}".rstrip()
