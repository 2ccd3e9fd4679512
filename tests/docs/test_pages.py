"""No block of the manual goes unrun. `running.py` says how to add one."""

import re
from urllib.parse import unquote

import pytest
from docs.manual import FENCED, PAGES, blocks, prose, read
from docs.running import declared, quoted, reading

# `test_terminal.py` types sh blocks, `test_commands.py` parses plain and console ones, and the tutorial has the diff.
NEED_NO_TEST = {"", "console", "diff", "sh"}
ADVICE = "If this block is a fragment, give it a setting with @runs: see tests/docs/running.py."


def run_alone(page, found):
    with reading(page, found) as doc:
        for each in found:
            assert each.language == "python", f"no test reads {each}. {ADVICE}"
            assert not re.search(r"""\bRay\b|["']ray["']|\bimport ray\b""", each.text), f"{each} could start Ray"
            try:
                doc.execute(each)
            except (NameError, SyntaxError) as error:
                error.add_note(f"{each}: {ADVICE}")
                raise
        for each in found:
            assert not doc.idle(each), f"{each} has a plan or a handler that never runs. {ADVICE}"


def left_over(page):
    known = declared(page)
    found = [each for each in blocks(page) if each.language not in NEED_NO_TEST]
    return [each for each in found if each not in known and not quoted(each)]


@pytest.mark.parametrize("page", PAGES)
def test_each_block_has_a_test_or_is_quoted_or_runs_by_itself(page):
    run_alone(page, left_over(page))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("```python\nworld.step(1)\n```\n", "@runs"),
        ("- In a list:\n\n  ```python\n  await me.sleep(1)\n  ```\n", "@runs"),
        ("```python\nasync def plan(me):\n    await me.slep(1)\n```\n", "never runs"),
        ("```python\nprint(1 + 1)\n```\n\n```\n3\n```\n", "prints:\n *2"),
        ("```python\nprint(1 + 1)  # 3\n```\n", "says that it prints 3"),
        ("```python\nimport logging\nlogging.getLogger('pineal').warning('it crashed')\n```\n", "it crashed"),
        ("```python\nhost = 'ray'\n```\n", "could start Ray"),
        ("```yaml\ncontract: 1\n```\n", "no test reads"),
        ("```python\nprint(1)\n", "not closed"),
    ],
)
def test_a_new_block_that_is_wrong_or_forgotten_fails(tmp_path, text, words):
    (path := tmp_path / "new.md").write_text(text)
    with pytest.raises((AssertionError, NameError, SyntaxError), match=words):
        run_alone("new", read(path))


def test_a_statement_that_a_test_does_not_get_to_is_named(tmp_path):
    (path := tmp_path / "new.md").write_text("# New\n\n```python\ndef f(x):\n    if x:\n        return 1\n```\n")
    with reading("new", found := read(path)) as doc:
        doc.run()
        doc.f(False)
        assert doc.missed(*found) == ["return 1"]
        doc.f(True)
        assert doc.missed(*found) == []


def anchors(path):
    """As GitHub makes them from headings."""
    found = []
    for heading in re.findall(r"^#+ (.*)", FENCED.sub("", path.read_text(encoding="utf-8")), re.MULTILINE):
        name = re.sub(r"[^\w\- ]", "", re.sub(r"\]\([^)]*\)", "", heading).lower()).replace(" ", "-")
        found.append(next(each for n in range(99) if (each := f"{name}-{n}" if n else name) not in found))
    return found


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    broken = []
    for file, anchor in re.findall(r"\]\(([^)#:]*)(?:#([^)]*))?\)", prose(page)):
        path = PAGES[page].parent / unquote(file) if file else PAGES[page]
        if not path.exists() or (anchor and anchor not in anchors(path)):
            broken.append(f"{file}#{anchor}")
    assert broken == []
