"""Starts the real commands, and speaks to their servers as the page does."""

import contextlib
import json
import signal
import subprocess
import sys
import time
import urllib.request

from support import ROOT

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@contextlib.contextmanager
def served(*args, cwd=ROOT):
    """Runs `pineal`, and gives the address that it prints. Afterwards it must end cleanly at Ctrl-C."""
    argv = [sys.executable, "-m", "pineal", *map(str, args), "--no-browser"]
    pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(argv, cwd=cwd, **pipes) as process:
        try:
            line = process.stderr.readline()
            assert line.startswith("Pineal's inspector is at http://127.0.0.1:"), line
            yield line.split()[-1]
        finally:
            process.send_signal(signal.SIGINT)
            try:
                rest = process.communicate(timeout=60)[1]
            finally:
                process.kill()
    assert rest.strip() in ("", "The page stays up until Ctrl-C.")


def ask(url, question, **body):
    with _DIRECT.open(urllib.request.Request(url + question, json.dumps(body).encode())) as response:
        return json.load(response)


def until(url, wanted, **asked):
    """The server reads what another process writes, so there is nothing to do but ask again."""
    deadline = time.monotonic() + 60
    while not ((answer := ask(url, "view", **asked))["view"] and wanted(answer)):
        assert time.monotonic() < deadline, answer
        time.sleep(0.02)
    return answer
