import re

import pytest
from support import ROOT


@pytest.mark.parametrize("page", ["brains", "planning", "operators", "anticipation", "learning"])
def test_the_whole_program_on_a_page_prints_what_the_page_shows(page, capsys):
    text = (ROOT / "docs" / f"{page}.md").read_text(encoding="utf-8")
    [(program, shown)] = re.findall(r"```python\n(from dataclasses[^`]*)```\n\n```\n([^`]*)```", text)
    exec(program, {"__name__": __name__})
    assert capsys.readouterr().out == shown
