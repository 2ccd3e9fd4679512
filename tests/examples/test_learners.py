import re

import pytest
from support import example

pytestmark = pytest.mark.slow


def test_the_trained_forager_beats_a_random_one_and_explains_itself_as_a_brain(capsys):
    example("23_learners").main()
    printed = capsys.readouterr().out
    random, trained = map(float, re.findall(r"(\S+) a game", printed))
    assert abs(random) < 2
    assert trained > 12
    assert int(re.search(r"a basket of (\d+)", printed)[1]) > 10
    assert 'Its policy "forage" chose "pick brown cap' in printed
