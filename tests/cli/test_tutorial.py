"""Follows docs/tutorial.md as a reader would."""

import re
import shlex

import pytest
from docs.manual import blocks, fits
from support import command

pytestmark = pytest.mark.slow


def test_the_tutorial_shows_the_real_files_and_what_its_commands_print(tmp_path):
    project, commands = tmp_path / "letter", 0
    for language, text in ((each.language, each.text) for each in blocks("tutorial")):
        if language == "console":
            for line, shown in re.findall(r"^\$ pineal (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
                run = command(*shlex.split(line), cwd=tmp_path, COLUMNS="200")
                assert fits(shown, run.stderr + run.stdout), line + "\n" + run.stderr + run.stdout
                commands += 1
        elif language == "diff":
            contract = project / "contract.yaml"
            contract.write_text(contract.read_text().replace(text.removeprefix("-"), ""))
        else:
            files = project.glob("*.py" if language == "python" else "*.yaml")
            assert any(text in file.read_text(encoding="utf-8") for file in files), text
    assert commands == 8
