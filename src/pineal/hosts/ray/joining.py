"""Joins a cluster, or starts one that stays on loopback. Ray allows a process one connection, so its users share it."""

import contextlib
import logging
import os
import secrets
import signal
import site
import socket
import tempfile
import threading
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pineal.contract.extras import require
from pineal.hosts.ray.settings import Ray

_LOOPBACK = "127.0.0.1"
_KNOCK = 5.0  # Seconds. Ray itself would keep trying a wrong address for minutes.
_HOMES = ("HOME", "USERPROFILE")

ray = require("ray", "Ray", "ray", 'host="ray" or engine="ray"')


class Connection:
    """One that the program made itself is used as it is, and left open."""

    _shared: "Connection | None" = None
    _lock = threading.RLock()

    def __init__(self, address: str | None, send: Path | None) -> None:
        self.address, self.send = address, send
        self.environment: dict[str, str] = {}  # What a worker must put back in its own.
        self._users, self._owner = 0, os.getpid()
        self._undo = contextlib.ExitStack()

    @classmethod
    def to(cls, settings: Ray) -> "Connection":
        with cls._lock:
            if not ray.is_initialized():
                cls._shared = cls(settings.address or os.environ.get("RAY_ADDRESS") or None, settings.send)._open()
            shared = cls._shared or cls(None, None)
            if settings.address not in (None, shared.address) or settings.send not in (None, shared.send):
                raise ValueError(
                    "this program is already connected to Ray, and can be only once; "
                    "leave out address= and send= to use that cluster, or end that connection first"
                )
            shared._users += 1
            return shared

    def _open(self) -> "Connection":
        options: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
        if self.send:
            options["runtime_env"] = {"working_dir": str(self.send)}
        with contextlib.ExitStack() as undo, warnings.catch_warnings(), _handlers_kept():
            warnings.simplefilter("ignore")  # Tips about Ray's own future defaults.
            if self.address in (None, "local"):
                self.environment = {name: os.environ[name] for name in _HOMES if name in os.environ}
                home = undo.enter_context(tempfile.TemporaryDirectory(prefix="pineal-ray-"))
                undo.enter_context(_token_apart())
                undo.callback(ray.shutdown)
                with _kept_to_loopback(Path(home)):
                    ray.init(address="local", _node_ip_address=_LOOPBACK, include_dashboard=False, **options)
            else:
                _knock(self.address)
                undo.callback(ray.shutdown)
                ray.init(address=self.address, **options)
            self._undo = undo.pop_all()
        return self

    def release(self) -> None:
        with self._lock:
            self._users -= 1
            if not self._users and Connection._shared is self and os.getpid() == self._owner:
                Connection._shared = None
                self._undo.close()


def _knock(address: str) -> None:
    if address == "auto":
        return
    host, _, port = address.rpartition("://")[2].rpartition(":")
    if not (host and port.isdecimal() and int(port) < 2**16):
        raise ValueError(f'the address of a Ray cluster is HOST:PORT, such as "10.0.0.1:6379", not {address!r}')
    try:
        socket.create_connection((host.strip("[]"), int(port)), _KNOCK).close()
    except OSError as error:
        raise ConnectionError(f"no Ray cluster answers at {address} ({error.strerror or error})") from None


@contextlib.contextmanager
def _handlers_kept() -> Iterator[None]:
    """Ray takes over SIGTERM, which is the game's to handle."""
    before = signal.getsignal(signal.SIGTERM)
    try:
        yield
    finally:
        if before is not None and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, before)


@contextlib.contextmanager
def _token_apart() -> Iterator[None]:
    """Ray keeps the first token that it reads, and a local cluster's is not that of any other."""
    forget = ray._raylet.AuthenticationTokenLoader.instance().reset_cache
    forget()
    try:
        yield
    finally:
        forget()


@contextlib.contextmanager
def _kept_to_loopback(home: Path) -> Iterator[None]:
    """By default Ray listens on the network, reports its use, and asks cloud metadata addresses where it is running.

    The last is stopped only by a cluster file in the home folder, so its processes get a home of their own.
    """
    (home / "ray_bootstrap_config.yaml").write_text("{}\n")
    changes = dict.fromkeys(_HOMES, str(home)) | {
        "PYTHONUSERBASE": site.getuserbase(),  # Packages that were installed with --user are still found.
        "RAY_AUTH_TOKEN": secrets.token_hex(32),  # So that the machine's other users cannot give it work.
        "RAY_USAGE_STATS_ENABLED": "0",
        "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # It counts on Linux too.
    }
    constants = ray._private.ray_constants  # This process read that variable as it imported Ray.
    before, clustered = {name: os.environ.get(name) for name in changes}, constants.ENABLE_RAY_CLUSTER
    os.environ.update(changes)
    constants.ENABLE_RAY_CLUSTER = False
    try:
        yield
    finally:
        constants.ENABLE_RAY_CLUSTER = clustered
        for name, value in before.items():
            if value is None:
                del os.environ[name]
            else:
                os.environ[name] = value
