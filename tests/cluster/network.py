"""Networks and Ray nodes, within the namespace that test_ray.py makes. The addresses are those kept for examples."""

import contextlib
import os
import secrets
import socket
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest import mock

import psutil
from hosts.yard import wait_for

HEAD = "192.0.2.1"
ADDRESS = f"{HEAD}:6379"


def check_sealed():
    first = psutil.Process(1).cmdline()
    assert first[:2] == ["sh", "-c"] and "ip link set lo up" in first[2], "run these through test_ray.py"


def ip(*commands, within=()):
    for command in commands:
        subprocess.run([*within, "ip", *command.split()], check=True)


def lay_dead_end():
    """A default route that leads nowhere, and counts what is sent along it."""
    with contextlib.suppress(FileNotFoundError):
        Path("/proc/sys/net/ipv6/conf/default/disable_ipv6").write_text("1")
    ip("link add out type veth peer name end", f"addr add {HEAD}/24 dev out", "link set end up", "link set out up")
    ip("route add default via 192.0.2.254")


def packets_out():
    return psutil.net_io_counters(pernic=True)["out"].packets_sent


def answers(host, port):
    with contextlib.suppress(OSError), socket.create_connection((host, port), 1):
        return True
    return False


class Nodes:
    """A head with one core, in this namespace, and others in namespaces of their own on a bridge."""

    def __init__(self, stack):
        self._stack, self._count = stack, 1
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))  # Short, since Ray keeps sockets in it.
        (home / "ray_bootstrap_config.yaml").write_text("{}")
        quick = {"initial_delay_ms": 0, "period_ms": 1000, "timeout_ms": 5000, "failure_threshold": 3}
        stack.enter_context(mock.patch.dict(os.environ, RAY_AUTH_TOKEN=secrets.token_hex(32)))
        self._env = os.environ | {"HOME": str(home), "RAY_TMPDIR": str(home), "RAY_USAGE_STATS_ENABLED": "0"}
        self._env |= {f"RAY_health_check_{name}": str(value) for name, value in quick.items()}
        self._home = home
        ip("link add hub type bridge", f"addr add {HEAD}/24 dev hub", "link set hub up")
        self._start([], HEAD, "--head", "--port=6379", "--include-dashboard=false", "--disable-usage-stats")

    def _start(self, within, address, *options):
        start = [sys.executable, "-m", "ray.scripts.scripts", "start", f"--node-ip-address={address}", "--num-cpus=1"]
        start += ["--object-store-memory=100000000", *options]
        with (self._home / "log").open("w+") as log:
            status = subprocess.run([*within, *start], env=self._env, cwd=self._home, stdout=log, stderr=log).returncode
        assert status == 0, (self._home / "log").read_text()

    def add(self, hidden):
        """Returns its address, and the means to cut its cable and its power. It cannot see the folder `hidden`."""
        self._count += 1
        cable, address = f"cable{self._count}", f"192.0.2.{self._count}"
        seal = ["unshare", "--net", "--pid", "--fork", "--kill-child", "--mount-proc", "sleep", "infinity"]
        box = self._stack.enter_context(subprocess.Popen(seal))
        self._stack.callback(box.kill)
        wait_for(lambda: any(each.name() == "sleep" for each in psutil.Process(box.pid).children()))
        (first,) = psutil.Process(box.pid).children()
        within = ["nsenter", f"--target={first.pid}", "--net", "--pid", "--mount"]
        ip(f"link add {cable} type veth peer name eth0 netns {first.pid}", f"link set {cable} master hub up")
        ip("link set lo up", f"addr add {address}/24 dev eth0", "link set eth0 up", within=within)
        subprocess.run([*within, "mount", "-t", "tmpfs", "none", hidden], check=True)
        self._start(within, address, f"--address={ADDRESS}")

        def kill():
            ip(f"link set {cable} down")  # First, so that no connection is closed in good order.
            first.kill()

        return address, kill
