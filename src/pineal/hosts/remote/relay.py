"""Passes news to each host of minds, and its requests to its agents."""

import functools
from dataclasses import dataclass, field
from typing import Any, NoReturn

import msgspec

from pineal.contract.contract import Contract
from pineal.contract.values import EntityId
from pineal.hosts.inline import InlineHost, Relay
from pineal.hosts.remote.door import Door
from pineal.hosts.remote.envoy import Envoy
from pineal.hosts.remote.errands import Errands
from pineal.mind.mind import Mind
from pineal.mind.runtime import Commons, Runtime
from pineal.protocol.deliveries import Batch
from pineal.protocol.wire import minds as wire
from pineal.protocol.wire import notes
from pineal.protocol.wire.terms import Ended, Problem, ident
from pineal.protocol.wire.values import to_wire

_MOST_REQUESTS = 100  # In one reply, for each agent.
_DECODER = msgspec.msgpack.Decoder(wire.Reply)


@dataclass(eq=False)
class _Guest:
    session: int
    minds: list[str]
    envoys: dict[EntityId, Envoy] = field(default_factory=dict)  # Those that it has been told of.
    seq: int = 0
    owes: bool = False  # A reply.
    requests: list[wire.Request] = field(default_factory=list)  # That have come, and have not been taken.
    endings: list[Ended] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


class Switch(Relay):
    """It serves one world at a time. That is whichever last stepped, so a load needs no word to it."""

    def __init__(self, door: Door, *, lockstep: bool) -> None:
        self._door, self._lockstep = door, lockstep
        self._guests: dict[int, _Guest] = {}
        self._gone: list[_Guest] = []
        self._host: InlineHost | None = None
        door.desks["minds"] = self

    def __reduce__(self) -> NoReturn:
        raise TypeError("an outside mind cannot be pickled")

    def mind(self, contract: Contract, name: str) -> Mind:
        mind = Mind(contract)
        mind._outside, mind._relay = name, self
        return mind

    @property
    def hosted(self) -> set[str]:
        return {name for guest in self._guests.values() for name in guest.minds}

    # As a desk. These may be called at any moment, so they touch no agent.

    def opened(self, note: notes.Opened) -> None:
        self._guests[note.session] = _Guest(note.session, note.minds)

    def batch(self, note: notes.Batch) -> None:
        guest, requests = self._guests[note.session], _DECODER.decode(note.data).requests
        if len(requests) > (most := _MOST_REQUESTS * (len(guest.envoys) + 1)):
            self._door.end(guest.session, "flooding", f"a reply may have {most:,} requests, not {len(requests):,}")
        else:
            guest.owes, guest.requests = False, requests

    def closed(self, session: int) -> None:
        if (guest := self._guests.pop(session)).envoys:
            self._gone.append(guest)

    # As a relay.

    def runtime(self, id: EntityId, mind: Mind, params: Any, birth: int, commons: Commons) -> Runtime:
        return Envoy(id, mind, params, birth, commons)

    def collect(self, host: InlineHost) -> None:
        if host is self._host:
            self._door.poll()
            self._hand_over(host)

    def report(self, host: InlineHost, batch: Batch) -> None:
        named = (host.agents.get(id) for id in batch.deliveries) if batch.turn else ()
        turn = next((agent.id for agent in named if agent and agent.mind._relay is self), None)
        if batch.turn and turn is None:
            return
        self._host = host
        self._door.poll()
        if turn is None:
            guests = list(self._guests.values())
        else:  # A turn waits for the mind, lock-step or not.
            guests = [guest for guest in self._guests.values() if host.agents[turn].mind._outside in guest.minds]
            self._await(guests)
        self._hand_over(host)
        for guest in guests:
            if not guest.owes and guest.session in self._guests:
                self._send(guest, host, turn)
        if self._lockstep or turn is not None:
            self._await(guests)
            self._hand_over(host)

    def _await(self, guests: list[_Guest]) -> None:
        """The gateway ends the session of one that takes too long."""
        self._door.wait(lambda: not any(guest.owes and guest.session in self._guests for guest in guests))

    def _send(self, guest: _Guest, host: InlineHost, turn: EntityId | None) -> None:
        guest.seq, guest.owes = guest.seq + 1, True
        waits = self._lockstep or turn is not None
        news = wire.News(seq=guest.seq, time=host.now.time, lockstep=waits, turn=to_wire(turn))
        for id, envoy in list(guest.envoys.items()):
            if host.agents.get(id) is not envoy:
                assert envoy.errands
                envoy.errands.abandon("removed", f"{id} has left the world, or a save was loaded")
                news.left.append(to_wire(guest.envoys.pop(id).id))
        joining = [
            each
            for each in host.outsiders
            if isinstance(each, Envoy) and not each.errands and each.mind._relay is self
            if each.mind._outside in guest.minds and each.id in each.memory.records
        ]
        for envoy in joining:
            guest.envoys[envoy.id] = envoy
            envoy.introduce(Errands(envoy, guest.endings), news)
        host.prompt({envoy: [] for envoy in joining})
        held = host.held_motion(list(guest.envoys))
        for id, envoy in guest.envoys.items():
            if not host.has_news(envoy):  # Else a budget has left it behind, and its memory is stale.
                envoy.tell_beliefs(news.beliefs, held.get(id, {}))
            envoy.tell_messages(news)
        news.endings, news.problems, guest.problems = guest.endings[:], guest.problems, []
        guest.endings.clear()
        self._door.send(guest.session, news)

    def _hand_over(self, host: InlineHost) -> None:
        """Requests are taken only here, within the host's own calls, so that a recording has them."""
        work: dict[Runtime, list[Any]] = {}
        gone, self._gone = self._gone, []
        for envoy in (envoy for guest in gone for envoy in guest.envoys.values()):
            if host.agents.get(envoy.id) is envoy and envoy.errands:
                work[envoy], envoy.errands = [envoy.errands.call_off], None
        for guest in self._guests.values():
            requests, guest.requests = guest.requests, []
            for request in requests:
                if agent := self._addressee(guest, host, request):
                    work.setdefault(agent, []).append(functools.partial(self._take, guest, agent, request))
        host.prompt(work)

    def _addressee(self, guest: _Guest, host: InlineHost, request: wire.Request) -> Envoy | None:
        id, agent = ident(request.id), ident(request.agent)
        if (envoy := guest.envoys.get(agent)) is None:  # The same words whether or not there is such a body.
            reason = f"{agent!r} is not one of this host's agents"
            guest.endings.append(Ended(id=id, state="refused", code="not_yours", reason=reason))
        elif host.agents.get(agent) is not envoy:
            guest.endings.append(Ended(id=id, state="cancelled", code="removed", reason=f"{agent} has left the world"))
        else:
            return envoy
        return None

    def _take(self, guest: _Guest, envoy: Envoy, request: wire.Request) -> None:
        assert envoy.errands
        if (id := ident(request.id)) in envoy.errands:
            guest.problems.append(Problem(reason=f"the request {id!r} has not ended, so this one is ignored", about=id))
        else:
            envoy.errands.take(request)
