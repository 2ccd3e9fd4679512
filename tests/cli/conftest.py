import sys

import pytest

from pineal.cli import main


@pytest.fixture
def cli(tmp_path, monkeypatch, capfd):
    """Runs the command in this process and in `tmp_path`, and gives its status, output and errors."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))

    def cli(*args):
        monkeypatch.setattr(sys, "argv", ["pineal", *map(str, args)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capfd.readouterr()

    return cli


@pytest.fixture
def refusal(cli, caplog):
    """Gives the one line with which the command refuses its arguments. It must say nothing else."""

    def refusal(*args):
        status, out, errors = cli(*args)
        assert (status, out, errors.count("\n"), caplog.messages) == (2, "", 1, []), errors
        return errors

    return refusal
