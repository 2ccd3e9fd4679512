import pytest
from support import example


@pytest.mark.parametrize("loss", [0, 0.3])
def test_the_porters_share_the_crates_and_leave_by_one_gate(loss):
    result = example("09_porters").Porters(1, loss=loss).run(strict=True)
    loads = [result.measures[name] for name in ("ada", "ben", "cal")]
    assert (result.outcome, sum(loads)) == ("success", 5)
    assert min(loads) >= 1
