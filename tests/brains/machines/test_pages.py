import re

import pytest
from support import ROOT


@pytest.mark.parametrize("page", ["rules.md", "machines.md"])
def test_the_code_on_a_page_runs_and_its_assertions_hold(page):
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / page).read_text(encoding="utf-8"), re.DOTALL)
    assert len(blocks) >= 3
    exec("\n".join(blocks), {"__name__": __name__})
