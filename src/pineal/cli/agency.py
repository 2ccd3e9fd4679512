"""A world with no game, for AgentSpeak agents alone. It keeps their directory, and makes and ends them."""

import itertools
import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import pineal
from pineal.brains.agentspeak import AgentSpeak, revision
from pineal.brains.agentspeak.actions.table import number, wrong
from pineal.brains.agentspeak.intentions import Event
from pineal.brains.agentspeak.language.projects import Member, read_project
from pineal.brains.agentspeak.language.reading import Shelf, term_in
from pineal.brains.agentspeak.language.terms import Failure, Lit, Term, Var, listed, split
from pineal.brains.agentspeak.language.writing import text_of, written
from pineal.brains.agentspeak.platform import Platform
from pineal.brains.agentspeak.program import CYCLES
from pineal.brains.agentspeak.reasoner import Reasoner
from pineal.brains.agentspeak.values import to_term
from pineal.contract.errors import FileError
from pineal.contract.files.reading import read_text
from pineal.contract.values import EPSILON, EntityId
from pineal.hosts.inline import InlineHost

_STEP = 0.001  # Seconds that pass in a step while any agent is busy.
_FROM_THE_DIRECTORY = (Lit("source", (Lit("df"),)),)


class _Body:
    __slots__ = ()


class Agency(Platform):
    refuses: dict[str, str] = {}

    def __init__(self, folders: Sequence[Path] = (), seed: int = 1) -> None:
        self._contract, self._folders = pineal.Contract(), list(folders)
        self._contract.expose(_Body, placeless=True)
        self._contract.channel("mail")
        self.world = pineal.World(self._contract, seed=seed)
        self.world.use_marks()
        host = self.world._host
        assert isinstance(host, InlineHost)
        self._host, self._minds = host, dict[tuple[Path | None, str], pineal.Mind]()
        self._names: dict[EntityId, None] = {}
        self._due: list[tuple[float, Callable[[], object]]] = []  # What is to be done between steps, and when.
        self._services: dict[tuple[str, str], dict[EntityId, None]] = {}  # By name and type.
        self._subscribers: list[tuple[tuple[str, ...], Term, Reasoner]] = []
        self._end = math.inf

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.world.close()

    def _mind(self, path: Path | None, more: str = "") -> pineal.Mind:
        if (path, more) not in self._minds:
            text = read_text(path, any_size=True) if path else ""
            program = AgentSpeak(f"{text}\n{more}\n", file=str(path or "<empty>"), include=self._folders)
            for fault in program._faults(None, self):
                raise fault
            mind = pineal.Mind(self._contract, history=0)
            self._minds[path, more] = program._mind(mind, "mail", CYCLES, self, perceives=False)
        return self._minds[path, more]

    def _add(self, name: str, mind: pineal.Mind, copies: int | None, file: Path) -> None:
        for id in [name] if copies is None else [f"{name}{n}" for n in range(1, copies + 1)]:
            if id in self._names:
                raise FileError(str(file), 0, f"there is an agent called {id} already")
            self._names[id] = None
            self.world.add(_Body(), mind, id=id)

    def load(self, path: Path, copies: int | None = None) -> None:
        if path.suffix.lower() != ".mas2j":
            self._add(path.stem, self._mind(path), copies, path)
            return
        if copies is not None:
            raise FileError(str(path), 0, "--copies is for .asl files; in a project, write #N after an agent")
        project = read_project(path)
        self._folders += [*project.folders, path.parent, path.parent / "src" / "agt"]
        for member in project.members:
            if (source := Shelf(self._folders).find(member.file, str(path))) is None:
                raise FileError(str(path), member.line, f"there is no file {member.file} for the agent {member.name}")
            self._add(
                member.name,
                self._mind(source, _extras(member, path)),
                None if member.copies == 1 else member.copies,
                path,
            )

    def run(self, seconds: float = math.inf) -> None:
        world, self._end = self.world, min(self._end, seconds)
        world.step(0)
        while True:
            if self._due:
                due, self._due = self._due, []
                for time, deed in due:
                    if time <= world.time + EPSILON:
                        deed()
                    else:
                        self._due.append((time, deed))
            moment = min([self._host.next_time(), *(time for time, _ in self._due)])
            if moment == math.inf or max(moment, world.time + _STEP) > self._end + EPSILON:
                return
            world.step(max(moment - world.time, _STEP))

    # What the agents ask of it.

    def names(self, agent: Reasoner) -> list[EntityId]:
        return list(self._names)

    def lacks(self, id: EntityId) -> bool:
        return id not in self._names

    def serve(self, agent: Reasoner, name: str, *args: Term) -> bool:
        return getattr(self, f"_{name[1:].lower()}")(agent, *args) is not False

    def _stopmas(self, agent: Reasoner, delay: Term = 0.0) -> None:
        self._end = min(self._end, agent.now + number(delay) / 1000)
        if delay <= 0 and agent.running:
            agent.call(".suspend", ())

    def _create_agent(self, agent: Reasoner, name: Term, file: Term = None) -> None:
        """A name that is taken gets a number after it."""
        path = None if file is None else Shelf(self._folders).find(text_of(file), agent.setup.program._file)
        if file is not None and path is None:
            raise wrong(file, "the name of a file that can be found")
        stem = (path.stem if path else "agent") if type(name) is Var else text_of(name)
        id = next(each for n in itertools.count() if (each := f"{stem}_{n}" if n else stem) not in self._names)
        try:
            mind = self._mind(path)
        except FileError as error:
            raise Failure("internal_action", str(error)) from None
        if type(name) is Var:
            agent.unify(name, to_term(id))
        self._names[id] = None
        self._due.append((0, lambda: self.world.add(_Body(), mind, id=id)))

    def _kill_agent(self, agent: Reasoner, name: Term, delay: Term = 0.0) -> bool:
        if (id := text_of(name)) not in self._names:
            return False

        def remove() -> None:
            if id in self._host.agents:
                self.world.remove(id)
            self._names.pop(id, None)
            self._subscribers = [each for each in self._subscribers if each[2].runtime.id != id]
            for providers in self._services.values():
                providers.pop(id, None)

        if number(delay) > 0:
            self._tell(id, lambda victim: victim.post(Event("+", Lit("jag_shutting_down", (delay,)))))
        self._due.append((agent.now + delay / 1000, remove))
        return True

    def _tell(self, id: EntityId, news: Callable[[Any], object]) -> None:
        def deliver() -> None:
            if runtime := self._host.agents.get(id):
                self._host.prompt({runtime: [lambda: news(runtime.tenant)]})

        self._due.append((0, deliver))

    def _providers(self, *service: Term) -> list[EntityId]:
        wanted = tuple(map(text_of, service))
        return list({id: None for key, ids in self._services.items() if key[: len(wanted)] == wanted for id in ids})

    def _announce(self, provider: EntityId, service: Term, subscriber: Reasoner) -> None:
        fact = Lit("provider", (to_term(provider), service), _FROM_THE_DIRECTORY)
        self._tell(subscriber.runtime.id, lambda agent: revision.add(agent, fact))

    def _df_register(self, agent: Reasoner, service: Term, kind: Term = "") -> None:
        self._services.setdefault(key := (text_of(service), text_of(kind)), {})[agent.runtime.id] = None
        for wanted, asked, subscriber in self._subscribers:
            if key[: len(wanted)] == wanted:
                self._announce(agent.runtime.id, asked, subscriber)

    def _df_deregister(self, agent: Reasoner, service: Term, kind: Term = "") -> None:
        self._services.get((text_of(service), text_of(kind)), {}).pop(agent.runtime.id, None)

    def _df_search(self, agent: Reasoner, *args: Term) -> bool:
        return agent.unify(args[-1], listed(map(to_term, self._providers(*args[:-1]))))

    def _df_subscribe(self, agent: Reasoner, *service: Term) -> None:
        self._subscribers.append((tuple(map(text_of, service)), service[0], agent))
        for provider in self._providers(*service):
            self._announce(provider, service[0], agent)


def _extras(member: Member, project: Path) -> str:
    """Its own beliefs and goals, as a source. As in Jason, the beliefs come in reverse."""
    try:
        beliefs, goals = (split(term_in(f"[{member.options.get(name, '')}]"))[0] for name in ("beliefs", "goals"))
    except FileError as error:
        raise FileError(str(project), member.line, f"in {member.name}'s beliefs or goals, {error.cause}") from None
    return " ".join([*(f"{written(each)}." for each in reversed(beliefs)), *(f"!{written(each)}." for each in goals)])
