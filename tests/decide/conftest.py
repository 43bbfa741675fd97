import pytest
from desk import Desk


@pytest.fixture
def desk():
    """Over `desk.TOWN`, which has rows enough to sort and to list."""
    return Desk()
