import textwrap

import pytest

import pineal


@pytest.fixture
def load(tmp_path):
    """Loads a contract from text, by way of a real file. YAML is given its first line."""

    def load(text, *code, name="c.yaml"):
        text = textwrap.dedent(text).lstrip("\n")
        (tmp_path / name).write_text(f"contract: 1\n{text}" if name.endswith(".yaml") else text, encoding="utf-8")
        return pineal.Contract.load(tmp_path / name, *code)

    return load
