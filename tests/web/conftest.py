import pytest

from tests.web.desk import Desk


@pytest.fixture
def zine(harness):
    return harness.start()


@pytest.fixture
def desk(zine):
    return Desk(zine).log_in()
