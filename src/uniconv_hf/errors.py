"""The errors that a user can cause."""

from pydantic import ValidationError


class UniConvError(ValueError):
    """A mistake in what the user supplied. The message is one line that names the value and the fix."""


class QueryTooLarge(UniConvError):
    """A query went past its limit of time or memory."""


def first_problem(error: ValidationError) -> str:
    """The first fault that pydantic found, on one line."""
    problem = error.errors()[0]
    place = ".".join(str(part) for part in problem["loc"])
    message = problem["msg"].removeprefix("Value error, ")
    return f"{place}: {message}" if place else message
