import pytest
from desk import Desk


@pytest.fixture
def desk(small_database):
    return Desk(small_database)
