"""What the parser is shown. Its weights depend on the order of each enumeration.

It sees one sequence of N positions: the message as a whole, its words, the tables and columns, and the previous query.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Any

Candidate = IntEnum(
    "Candidate",
    "NONE LIKE_LABEL IN_LABEL LABEL NUMBER IN_RANGE UNIT UNIT_IN_RANGE WHEN LIKE_CELL IN_CELL INNER_CELL CELL",
    start=0,
)
"""What a word may be of a column: its label, or one of its values. Where several apply, the last one counts."""

Relation = IntEnum(
    "Relation",
    "PAD SELF FAR_BEFORE BEFORE_2 BEFORE AFTER AFTER_2 FAR_AFTER SAME_TABLE OTHER_TABLE REFERS REFERRED OF_TABLE "
    "HAS_COLUMN TABLE_REFERS TABLE_REFERRED LINKED_TABLE MENTIONS MENTIONED VALUE_OF HAS_VALUE EARLIER_TOKEN "
    "LAST_TOKEN NEXT_TOKEN LATER_TOKEN UNRELATED",
    start=0,
)
FROM_WORD, TO_WORD = len(Relation), len(Relation) + len(Candidate)
"""A word and a column are related by a `Candidate`, added to one of these."""
RELATIONS = TO_WORD + len(Candidate)

Trait = IntEnum(
    "Trait",
    "MESSAGE WORD TABLE COLUMN PREVIOUS NAME PLACE CATEGORY YESNO NUMBER TIME DAY TEXT KEY DETAIL ASKED REFERS "
    "REFERRED MONEY YEARS SCALE ONLY_TABLE FOLLOWS CAPITAL DIGITS FUNCTION_WORD IN_FOCUS WAS_SELECTED WAS_FILTERED "
    "WAS_GROUPED WAS_ORDERED VALUE",
    start=0,
)
FOUND, FOUND_OF_TABLE = len(Trait), len(Trait) + len(Candidate)
"""The candidates that a position takes part in are features too. A table also has those of its columns."""
FEATURES = FOUND_OF_TABLE + len(Candidate)
MAX_PROGRAM_TOKENS = 64


@dataclass
class Positions:
    """As arrays or as tensors."""

    owners: Any  # [B, tokens]: each token's position, or -1
    labels: Any  # [B, N, D]: the encoder's vector of a table's or a column's label
    spellings: Any  # [B, N, D]: the mean of the label's word embeddings
    cells: Any  # [B, N, D]: the same of some cells
    features: Any  # [B, N, FEATURES]
    keywords: Any  # [B, N]: 1 more than the number of a previous query's keyword, or 0
    relations: Any  # [B, N, N]
