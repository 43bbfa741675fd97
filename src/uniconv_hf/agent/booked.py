"""What a conversation remembers of one booking."""

import datetime
from typing import Literal

from pydantic import BaseModel

from uniconv_hf.dialogue import Row
from uniconv_hf.diary.holds import Hold


class Booked(BaseModel):
    key: str
    """The idempotency key of its details."""
    domain: str
    row: Row | None
    values: dict[str, str]
    """The reference and the further fields, by slot."""
    note: str = ""
    details: dict[str, str] = {}
    """What it is for. Version 1 did not keep these."""
    date: datetime.date | None = None
    contact: dict[str, str] = {}
    state: dict[str, str] = {}
    """The domain's part of the state when it was made, from which a change starts."""
    hold: Hold | None = None
    status: Literal["booked", "unknown", "cancelled", "cancel_unknown"] = "booked"
    """The unknown ones had a callback that was started, and whose result did not come."""

    @property
    def stands(self) -> bool:
        """Whether it was made, and is not known to be cancelled."""
        return self.status in ("booked", "cancel_unknown")
