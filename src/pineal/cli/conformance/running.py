"""Listens for the peer, starts it if there is a command, and reports."""

import asyncio
import contextlib
import json
import os
import secrets
import subprocess
import sys

from aiohttp import web

from pineal.cli.conformance.examiner import CHECKS, Examiner
from pineal.cli.conformance.lines import Exchange, Fault, Line
from pineal.cli.errors import UserError
from pineal.games.swap import Swap
from pineal.hosts.remote.door import LOOPBACK, PORT
from pineal.hosts.remote.gateway import listen

_STARTS_WITHIN = 120  # Seconds. The command may have to build first.


def check_peer(command: list[str], port: int | None, *, as_json: bool) -> bool:
    """Whether no check failed."""
    Swap().run()  # Kernels are compiled now, and not while the peer counts heartbeats.
    examiner = asyncio.run(_examine(command, (0 if command else PORT) if port is None else port))
    verdicts = list(examiner.verdicts.values())
    passed = all(verdict.passed is not False for verdict in verdicts)
    if as_json:
        print(json.dumps({"role": examiner.role, "passed": passed, "checks": [vars(each) for each in verdicts]}))
        return passed
    for verdict in verdicts:
        mark = {True: "ok", False: "FAILED", None: "not tried"}[verdict.passed]
        print(
            f"{mark:10}{verdict.check:10}It {CHECKS[verdict.check]}{f': {verdict.reason}' if verdict.reason else ''}."
        )
    return passed


async def _examine(command: list[str], port: int) -> Examiner:
    try:
        listening = listen(LOOPBACK, port)
    except ValueError as error:
        raise UserError(error) from None
    url, given = f"ws://{LOOPBACK}:{listening.getsockname()[1]}/", os.environ.get("PINEAL_TOKEN")
    token, exchange = given or secrets.token_urlsafe(18), Exchange()
    runner = web.ServerRunner(web.Server(exchange.attend, access_log=None), shutdown_timeout=1)
    await runner.setup()
    with contextlib.ExitStack() as peers:

        async def first_line() -> Line:
            peers.close()
            peer = _start(command, url, token, peers) if command else None
            if peer is None:
                words = "" if given else f" with the token {token}"
                print(f"Pineal is waiting for a client's swap at {url}{words}", file=sys.stderr, flush=True)
            waited = 0
            while (line := await exchange.next(1)) is None:
                if peer and peer.poll() is not None:
                    raise Fault(f"the command ended with the status {peer.returncode}, and never connected")
                if peer and (waited := waited + 1) > _STARTS_WITHIN:
                    raise Fault(f"it did not connect to PINEAL_URL within {_STARTS_WITHIN} s")
            return line

        examiner = Examiner(exchange, token, first_line)
        try:
            await web.SockSite(runner, listening).start()
            await examiner.run(restarts=bool(command))
        finally:
            peers.close()
            exchange.cut_all()
            await runner.cleanup()
    return examiner


def _start(command: list[str], url: str, token: str, peers: contextlib.ExitStack) -> "subprocess.Popen[bytes]":
    env = os.environ | {"PINEAL_URL": url, "PINEAL_TOKEN": token}
    try:
        peer = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=sys.stderr)
    except OSError as error:
        raise UserError(f"{command[0]} cannot be started: {error.strerror}") from None
    peers.callback(peer.wait)
    peers.callback(peer.kill)
    return peer
