"""Follows docs/tutorial.md as a reader would."""

import re
import shlex

from support import ROOT, command

BLOCKS = re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8"), re.DOTALL)


def test_the_tutorial_shows_the_real_files_and_what_its_commands_print(tmp_path):
    project, commands = tmp_path / "letter", 0
    for language, text in BLOCKS:
        if language == "console":
            for line, shown in re.findall(r"^\$ pineal (.*)\n((?:[^$].*\n)*)", text, re.MULTILINE):
                run = command(*shlex.split(line), cwd=tmp_path, COLUMNS="200")
                pattern = ".*".join(map(re.escape, re.split(r"\.\.\.\n?", shown)))
                assert re.fullmatch(pattern, run.stderr + run.stdout, re.DOTALL), line + "\n" + run.stderr + run.stdout
                commands += 1
        elif language == "diff":
            contract = project / "contract.yaml"
            contract.write_text(contract.read_text().replace(text.removeprefix("-"), ""))
        else:
            files = project.glob("*.py" if language == "python" else "*.yaml")
            assert any(text in file.read_text(encoding="utf-8") for file in files), text
    assert commands == 8
