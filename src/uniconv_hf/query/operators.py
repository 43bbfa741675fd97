"""The operators, each with its sign, its SQL and its English, so that no other file has to spell them out."""

from dataclasses import dataclass

from uniconv_hf.query.tree import Condition, Operator


@dataclass(frozen=True)
class Wording:
    sign: str
    sql: str
    """Of a `:cell` and one `:value`."""
    english: str
    """With a `{}` for the values, as in "price at most {}"."""
    of_times: str = ""
    """The English for dates and times, where it differs."""
    needs_all: bool = False
    """Whether it must hold for each of several values, and not just for one."""


OPERATORS: dict[Operator, Wording] = {
    "in": Wording("=", ":cell = :value", "{}"),
    "not_in": Wording("!=", ":cell <> :value", "other than {}", needs_all=True),
    "at_least": Wording(">=", ":cell >= :value", "at least {}", "{} or later"),
    "more_than": Wording(">", ":cell > :value", "above {}", "after {}"),
    "at_most": Wording("<=", ":cell <= :value", "at most {}", "{} or earlier"),
    "less_than": Wording("<", ":cell < :value", "below {}", "before {}"),
    "has_words": Wording("~", "HAS_WORDS(:cell, :value)", "mentioning {}"),
    "lacks_words": Wording("!~", "NOT HAS_WORDS(:cell, :value)", "not mentioning {}", needs_all=True),
    "contains": Wording("*=", "CONTAINS(:cell, :value)", "containing {}"),
    "starts_with": Wording("^=", "STARTS_WITH(:cell, :value)", "starting with {}"),
    "ends_with": Wording("$=", "ENDS_WITH(:cell, :value)", "ending with {}"),
    "is_empty": Wording("=?", ":cell IS NULL", "not given"),
    "is_filled": Wording("!=?", ":cell IS NOT NULL", "given"),
}


def in_signs(condition: Condition) -> str:
    """Such as `price<10000`."""
    return f"{condition.column}{OPERATORS[condition.operator].sign}{'|'.join(condition.values)}"
