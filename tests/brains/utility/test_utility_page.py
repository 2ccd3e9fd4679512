import re

from support import ROOT


def test_each_block_of_the_page_prints_what_the_page_says(capsys):
    page = (ROOT / "docs" / "utility.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```python\n(.*?)```\n\n```\n(.*?)```", page, re.DOTALL)
    assert len(blocks) == page.count("```python") > 0
    names = {"__name__": __name__}
    for code, printed in blocks:
        exec(code, names)
        assert capsys.readouterr().out == printed
