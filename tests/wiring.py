"""Real servers for the tests of clients, and a line to them that can be cut."""

import contextlib
import json
import os
import queue
import random
import re
import select
import shutil
import socket
import subprocess
import sys
import sysconfig
import threading
from dataclasses import dataclass, field
from urllib.parse import urlsplit

import psutil
import pytest
import trustme
from playwright.sync_api import sync_playwright
from support import ROOT

import pineal

TOKEN = "a-token-for-the-tests"
SWAP = ("swap", "--minds", "pineal.games.swap.minds")
YARD = (ROOT / "tests/clients/yard.py", "--minds", ROOT / "tests/clients/yard.py", "--lockstep")
QUIET_DOTNET = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_GENERATE_ASPNET_CERTIFICATE": "0",
    "DOTNET_NOLOGO": "1",
}
OFF_SCREEN = "window-type offscreen\nload-display p3tinydisplay\naudio-library-name null\n"  # For Panda3D.


def lacking(what):
    """Skip a test by name. In CI every tool is installed, so there it is a failure."""
    (pytest.fail if os.environ.get("PINEAL_NO_SKIPS") else pytest.skip)(f"{what} is not installed")


def tool(*names):
    """The path of the first of these programs that is there."""
    path = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    return next(filter(None, (shutil.which(name, path=path) for name in names)), None) or lacking(" or ".join(names))


@contextlib.contextmanager
def chromium():
    path = tool("chromium", "chromium-browser", "google-chrome")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


def call(*argv, status=0, timeout=600, **options):
    """Run a client or one of its tools to its end."""
    ran = subprocess.run(list(map(str, argv)), capture_output=True, encoding="utf-8", timeout=timeout, **options)
    assert ran.returncode == status, ran.stdout[-5000:] + ran.stderr[-5000:]
    return ran


def assert_conforms(*argv, **options):
    ran = call(sys.executable, "-m", "pineal", "check", "--peer", "--json", "--", *argv, **options)
    passed = {each["check"]: each["passed"] for each in json.loads(ran.stdout)["checks"]}
    del passed["split"]  # It is tried only on a peer that has a large frame to send.
    assert set(passed.values()) == {True}, passed


def listening(pid):
    """The addresses on which a process waits for TCP connections."""
    sockets = psutil.Process(pid).net_connections("tcp")
    return [each.laddr.ip for each in sockets if each.status == psutil.CONN_LISTEN]


def server_at(url):
    """The process that listens on this address's port, among those that the tests have started."""
    port, found = urlsplit(url).port, []
    for process in psutil.Process().children(recursive=True):
        with contextlib.suppress(psutil.Error):  # Another test's may be ending.
            sockets = process.net_connections("tcp")
            if any(each.status == psutil.CONN_LISTEN and each.laddr.port == port for each in sockets):
                found.append(process)
    (server,) = found
    return server


def notes_in(output):
    """A client's scenario prints lines of `[name, value]`. This gives the list of values for each name."""
    notes = {}
    for name, value in (json.loads(line) for line in output.split("\n") if line.startswith('["')):
        notes.setdefault(name, []).append(value)
    return notes


def certified(folder):
    """The flags for a server with TLS. The folder gets `server.pem`, `key.pem`, and the authority's `ca.pem`."""
    authority = trustme.CA()
    issued = authority.issue_cert("127.0.0.1", "localhost", common_name="localhost")
    authority.cert_pem.write_to_path(folder / "ca.pem")
    issued.cert_chain_pems[0].write_to_path(folder / "server.pem")
    issued.private_key_pem.write_to_path(folder / "key.pem")
    return "--cert", folder / "server.pem", "--key", folder / "key.pem"


@dataclass
class Served:
    process: subprocess.Popen
    url: str = ""
    lines: list = field(default_factory=list)  # Of its stderr, so far.
    reader: threading.Thread = None

    @property
    def env(self):
        """For a client, which finds the server by these."""
        return os.environ | {"PINEAL_URL": self.url, "PINEAL_TOKEN": TOKEN}

    @property
    def log(self):
        return "".join(self.lines)

    def finish(self, status=0):
        """Wait for it to end by itself, and return its stdout."""
        assert self.process.wait(120) == status, self.log
        self.reader.join(10)
        return self.process.stdout.read()


@contextlib.contextmanager
def running(*args, cwd=ROOT, **env):
    """Any `pineal` command that listens for peers."""
    argv, env = [sys.executable, "-m", "pineal", *map(str, args)], os.environ | {"PINEAL_TOKEN": TOKEN} | env
    with subprocess.Popen(argv, cwd=cwd, env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        served, urls = Served(process), queue.SimpleQueue()

        def read():
            for line in process.stderr:
                served.lines.append(line)
                if found := re.search(r"wss?://\S+/", line):
                    urls.put(found[0])
            urls.put(None)

        served.reader = threading.Thread(target=read, daemon=True)
        served.reader.start()
        try:
            served.url = urls.get(timeout=240)
            assert served.url, served.log
            yield served
        finally:
            process.kill()
            served.reader.join(10)


def serving(*args, **env):
    """`pineal serve` on a free port. `serving(*SWAP, "--lockstep", "--once", "--record", path)` suits a sample."""
    return running("serve", *args, "--port", 0, **env)


def outside_swap(*args):
    """The swap as a Python game that waits for a host of the mind "crew". `finish` gives its result as JSON."""
    return running("run", "swap", "--set", "crew=outside", "--set", "port=0", "--json", *args)


def deeds(path):
    """The (agent, action) of each action in a recording that succeeded, apart from walks."""
    with pineal.Recording(path) as recording:
        ended = [each for each in recording.happenings() if each.kind == "ended"]
    return [(e.who, e.data["action"]) for e in ended if e.data["state"] == "succeeded" and e.data["action"] != "goto"]


def assert_swapped(path):
    """They talked, swapped once, and each then used the other's tool."""
    assert sorted(deeds(path)) == [("ann", "chop"), ("ann", "swap"), ("bob", "spray"), ("bob", "swap")]
    with pineal.Recording(path) as recording:
        end, said = (
            recording.state(),
            {each.data["performative"] for each in recording.happenings() if each.kind == "said"},
        )
    assert (end["ann"]["tool"], end["bob"]["tool"]) == ("axe", "hose")
    assert (end["door"]["open"], end["fire"]["burning"]) == (True, False)
    assert {"propose", "accept-proposal"} <= said


class Cutter:
    """Stands between a client and a server on loopback, and cuts the first `cuts` connections at random bytes."""

    def __init__(self, url, *, cuts, seed=0, after=(3000, 9000)):
        self._target = "127.0.0.1", urlsplit(url).port
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"ws://127.0.0.1:{self._listener.getsockname()[1]}/"
        self._random, self._after, self._left, self.cuts = random.Random(seed), after, cuts, 0
        self._thread = threading.Thread(target=self._accept, daemon=True)
        self._thread.start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with contextlib.suppress(OSError):
            self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
        self._thread.join(10)

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                allowed, self._left = self._random.randint(*self._after) if self._left > 0 else None, self._left - 1
                threading.Thread(target=self._carry, args=(client, allowed), daemon=True).start()

    def _carry(self, client, allowed):
        with contextlib.suppress(OSError), client, socket.create_connection(self._target) as server:
            for end in (client, server):
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                for source in select.select([client, server], [], [])[0]:
                    if not (data := source.recv(65536)):
                        return
                    (server if source is client else client).sendall(data[:allowed])
                    if allowed is not None and (allowed := allowed - len(data)) <= 0:
                        self.cuts += 1
                        return
