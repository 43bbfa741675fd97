import pytest

from uniconv_hf.dialogue import Span
from uniconv_hf.metrics.names import Names
from uniconv_hf.metrics.references import reference
from uniconv_hf.schema import multiwoz_schema


@pytest.mark.parametrize(
    ("text", "spans", "expected"),
    [
        ("Try Olive Yard.", [("Name", "olive yard", 5, 6)], "Try [name]."),
        ("Try Ann's, then.", [("Name", "Ann 's", 1, 2)], "Try [name], then."),
        ("I've 4 with 4 stars.", [("Stars", "4", 4, 4), ("Choice", "4", 2, 2)], "I've [choice] with [stars] stars."),
        ("At 4:15 for 4.", [("People", "4", 1, 1)], "At 4:15 for [bookpeople]."),
        ("For two nights.", [("Stay", "2", 1, 1)], "For [bookstay] nights."),
        ("At North Lodge.", [("Area", "north", 1, 1), ("Name", "North Lodge", 1, 2)], "At [name]."),
        ("Any area.", [("Area", "dontcare", 0, 0), ("Food", "thai", 1, 1), ("Day", "monday", 8, 9)], "Any area."),
    ],
)
def test_spans_become_placeholders(text, spans, expected):
    assert reference(text, [Span("Hotel-Inform", *span) for span in spans], Names(multiwoz_schema())) == expected
