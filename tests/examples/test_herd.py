import pytest
from support import example

pytestmark = pytest.mark.slow


def test_a_ranger_in_a_worker_tags_the_wolf(capsys):
    example("07_herd").main()
    told = capsys.readouterr().out
    assert told.startswith("The wolf was tagged")
    assert "200 agents (" in told
