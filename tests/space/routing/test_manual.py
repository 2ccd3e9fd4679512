import re

from support import ROOT


def test_the_examples_in_the_manual_print_what_it_says(capsys):
    page = (ROOT / "docs" / "paths.md").read_text(encoding="utf-8")
    code = "".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code)
