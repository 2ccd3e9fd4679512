"""Runs a world for each engine that comes, one after another."""

import contextlib
from collections import deque
from collections.abc import Callable, Mapping

import msgspec

from pineal.contract.contract import Contract, model_of
from pineal.contract.errors import ContractError
from pineal.engines.remote.stage import Stage
from pineal.facade import World
from pineal.hosts.remote.door import Address, Door
from pineal.hosts.remote.relay import Switch
from pineal.mind.mind import Mind
from pineal.protocol.faults import describe_crash, log
from pineal.protocol.wire import engine as wire
from pineal.protocol.wire import notes

_DECODER = msgspec.msgpack.Decoder(wire.Step)


class EngineServer:
    """`outside` names the minds that hosts run, each with its own token or None. `make` makes each engine's world."""

    def __init__(
        self,
        contract: Contract,
        minds: Mapping[str, Mind],
        outside: Mapping[str, str | None],
        address: Address,
        make: Callable[[Contract], World],
        *,
        lockstep: bool,
    ) -> None:
        self.door = Door(model_of(contract), address, outside, engine=True, lockstep=lockstep)
        self._contract, self._make, self._lockstep, self._outside = contract, make, lockstep, set(outside)
        self._switch = Switch(self.door, lockstep=lockstep)
        self._minds = {**minds, **{name: self._switch.mind(contract, name) for name in outside}}
        # The door is also polled from inside a step, so what the engine says waits here.
        self._heard: deque[notes.Opened | notes.Batch | int] = deque()
        self.door.desks["engine"] = self

    def opened(self, note: notes.Opened) -> None:
        self._heard.append(note)

    def batch(self, note: notes.Batch) -> None:
        self._heard.append(note)

    def closed(self, session: int) -> None:
        self._heard.append(session)

    def _next(self) -> notes.Opened | notes.Batch | int:
        if not (self._heard or self.door.wait(lambda: self._heard)):
            raise ConnectionError("the server's sockets are gone")
        return self._heard.popleft()

    def serve_one(self) -> bool:
        """Wait for an engine, and step its world until its session ends. False if it never had a world."""
        while not isinstance(hello := self._next(), notes.Opened):
            pass
        try:
            stage = Stage(self._contract, self._minds, hello, self._make)
        except ContractError as error:
            self.door.end(hello.session, "contract", str(error))
            return False
        except Exception as error:
            self.door.end(hello.session, "crashed", str(error))
            raise
        with contextlib.closing(stage.world):
            self._await_hosts()
            self._play(stage, hello.session)
        return True

    def _await_hosts(self) -> None:
        """So that a run in lock-step repeats, whichever peer was started first."""

        def may_begin() -> bool:
            return self._switch.hosted >= self._outside or any(isinstance(note, int) for note in self._heard)

        if self._lockstep and not self.door.wait(may_begin, 0.0):
            log.info("the first step waits for a host of %s", ", ".join(sorted(self._outside - self._switch.hosted)))
            self.door.wait(may_begin)

    def _play(self, stage: Stage, session: int) -> None:
        while isinstance(note := self._next(), notes.Batch):
            try:
                answer = stage.step(_DECODER.decode(note.data))
            except Exception as error:
                log.exception("a step of the engine's crashed")
                self.door.end(session, "crashed", f"the server's step crashed with {describe_crash(error)}")
                return
            self.door.send(session, answer)
