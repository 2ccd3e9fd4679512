import pytest
from mind.cast import Stage


@pytest.fixture
def stage():
    with Stage() as stage:
        yield stage


@pytest.fixture
def lenient():
    """A stage whose world logs crashes instead of raising them."""
    with Stage(strict=False) as stage:
        yield stage
