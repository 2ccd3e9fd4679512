"""A worker process: it does as the game's process says, one message at a time."""

import logging
import os
import sys
import traceback
from typing import Any

from pineal.contract.errors import ContractError, SaveError
from pineal.hosts.process import housekeeping, launch, wire
from pineal.hosts.process.lodging import Lodging
from pineal.hosts.process.parcels import Parcels
from pineal.hosts.process.uplink import ForwardedFaults, ForwardedLog, ForwardedStream, Uplink
from pineal.mind.mind import Mind
from pineal.protocol.deliveries import Delivery
from pineal.protocol.faults import describe_crash


def main() -> None:
    """It ends without Python's own clearing up, which would wait for whatever threads its plans have left."""
    status = 0
    try:
        line = launch.join()
        _Worker(Uplink(line, Parcels(defines=False))).serve()
    except (EOFError, ConnectionError):
        pass
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
        status = 1
    os._exit(status)


class _Worker:
    def __init__(self, uplink: Uplink) -> None:
        self._uplink, self._parcels = uplink, uplink.parcels
        hello = self._hello = uplink.receive()
        sys.argv, sys.stdout, sys.stderr = (
            hello.argv,
            ForwardedStream(uplink, "stdout"),
            ForwardedStream(uplink, "stderr"),
        )
        logging.root.addHandler(ForwardedLog(uplink))
        for name, level in hello.log_levels.items():
            logging.getLogger(name).setLevel(level)
        self._faults = ForwardedFaults(uplink, strict=hello.strict)
        self._minds: dict[int, Mind | Exception] = {}  # Or why it could not be loaded.
        self._host: Lodging

    def serve(self) -> None:
        uplink = self._uplink
        try:
            self._parcels.learn(uplink.receive().parcel)
        except Exception as error:
            uplink.send(wire.Answer(0, error=ContractError(f"a worker cannot load the contract: {_cause(error)}")))
            return
        sweeper = housekeeping.Sweeper()
        housekeeping.give_way(own=self._hello.own, lockstep=self._hello.lockstep)
        uplink.send(wire.Ready())
        while True:
            message = uplink.receive()
            if isinstance(message, wire.Step):
                report = self._host.step(message)
                sys.stdout.flush()
                uplink.send(report)
                if entries := self._host.checkpoint_some():
                    uplink.send(wire.Report(entries))
                sweeper.sweep()
            else:
                self._obey(message)

    def _obey(self, message: Any) -> None:
        match message:
            case wire.Define():
                self._parcels.learn(message.parcel)
            case wire.Load():
                self._load(message)
            case wire.Begin():
                self._host = Lodging(self._parcels.symbols[1], message.seed, self._faults, self._uplink, self._hello)
            case wire.Changes():
                self._host.change(message, self._minds)
            case wire.Replace():
                self._faults.forget()
                agents, minds = self._host.agents, {id: self._minds[key] for id, key in message.minds.items()}
                self._host.replace(
                    {agents[id].mind: new for id, new in minds.items() if id in agents and isinstance(new, Mind)}
                )
            case wire.Ask():
                try:
                    answer = wire.Answer(message.number, self._answer(message.question, *message.args))
                except (ContractError, SaveError) as error:
                    answer = wire.Answer(message.number, error=error)
                sys.stdout.flush()
                self._uplink.send(answer)

    def _load(self, load: wire.Load) -> None:
        launch.look_in(load.path)
        answer = wire.Answer(-load.key)
        self._minds.pop(load.unload or 0, None)
        try:
            self._minds[load.key] = self._parcels.loads(load.parcel)
        except (Exception, SystemExit) as error:
            self._minds[load.key] = answer.error = ContractError(f"a worker cannot load this mind: {_cause(error)}")
        self._uplink.send(answer)

    def _answer(self, question: str, *args: Any) -> Any:
        host = self._host
        if question == "why_not":
            id, goal, percepts = args
            host.resident(id).perceive([Delivery(percepts)])
            return host.why_not(id, goal)
        if question == "checkpoint":
            return self._uplink.send(wire.Report([host.checkpoint(id) for id in args if id in host.agents]))
        if question == "close":
            return host.close()
        try:
            return host.state(None, *args)
        except TypeError as error:
            raise SaveError(f"the world cannot be saved: {error}") from None


def _cause(error: BaseException) -> str:
    imports = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.name == "<module>"]
    where = f"importing {imports[-1].filename} raised, at line {imports[-1].lineno}, " if imports else ""
    return where + describe_crash(error)
