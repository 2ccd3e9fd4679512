"""`find` and `remember`: the ways in which a brain puts things on its blackboard."""

import math
from collections.abc import Callable, Iterable, Mapping
from enum import EnumMeta
from typing import Any

from pineal.brains.core.brain import check_name
from pineal.brains.core.builder import Builder
from pineal.brains.core.formulas import checked, several, text_of
from pineal.brains.core.nodes import FAILURE, SUCCESS, Behaviour, Formula, Node, Reader, Status
from pineal.brains.core.run import Run
from pineal.contract.conditions import UNKNOWN
from pineal.contract.errors import ContractError
from pineal.contract.types import ValueType
from pineal.contract.values import a_or_an
from pineal.mind.memory import EXISTS, Belief


class Candidates:
    """The things that a name on the blackboard can stand for, each tried in turn. `among` is a class or a formula."""

    def __init__(self, builder: Builder, name: str, among: Any, what: str) -> None:
        model, self._where = builder.model, builder.where(what)
        self.write = builder.writer(name)
        if (key := builder.key(name)) is None:
            raise ContractError(f"{self._where} needs a name on the character's own blackboard, not {name!r}")
        self.key = key
        self._kinds: tuple[str, ...] = ()
        self._among: Reader | None = None
        among = list(among) if isinstance(among, EnumMeta) else among
        if model and (isinstance(among, type) or (isinstance(among, str) and among in model.ontology.kinds)):
            self._kinds = model.ontology.kind_names(among)
        elif isinstance(among, type):
            raise ContractError(
                f"{self._where} looks among the class {among.__name__}, and with no world nothing lists those; "
                'give a formula such as "me.neighbours", or a function'
            )
        else:
            self._among = builder.value(among, what)
        found, kind = builder.program.found, ValueType("entity", self._kinds) if self._kinds else None
        found[key] = kind if found.get(key, kind) == kind else None

    @property
    def of_a_class(self) -> bool:
        return self._among is None

    def all(self, run: Run) -> Iterable[Any]:
        """Believed entities of a class come nearest first."""
        if self._among is None:
            return run._host.members(run, self._kinds)
        found = several(self._among(run), f"{self._where} must look among several things")
        return [run._host.believed(each) for each in found] if run._host.in_mind else found

    def weigh(self, run: Run, things: Iterable[Any], judge: Callable[[Run], Any]) -> Iterable[tuple[Any, Any]]:
        """Each thing with its verdict. The name stands for it only while it is judged."""
        board, key = run.blackboard, self.key
        before = board.get(key, UNKNOWN)
        for thing in things:
            dict.__setitem__(board, key, thing)
            try:
                verdict = judge(run)
            finally:
                if before is UNKNOWN:
                    del board[key]
                else:
                    dict.__setitem__(board, key, before)
            yield thing, verdict


class Find(Formula):
    def __init__(self, name: str, among: Any, where: Any, best: Any) -> None:
        self.name, self.among, self.where, self.best = name, among, where, best
        what = a_or_an(among.__name__) if isinstance(among, type) else f"among {text_of(among)}"
        self.text = f"find {name}, {what}" + ("" if where is True else f", where {text_of(where)}")

    def _reader(self, builder: Builder) -> Reader:
        what = f"finding {self.name}"
        candidates, fits = Candidates(builder, self.name, self.among, what), builder.test(self.where, what)
        score = None if self.best is None else builder.number(self.best, f"the best {self.name}")

        def rank(run: Run) -> float | None:
            assert score
            return None if not fits(run) else -math.inf if (found := score(run)) is None else found

        def look(run: Run) -> bool:
            things, held = list(candidates.all(run)), run.blackboard.get(candidates.key, UNKNOWN)
            things.sort(key=lambda thing: not (thing is held or (type(thing) is type(held) and thing == held)))
            with run._host.weighing():
                if score:
                    ranked = [each for each in candidates.weigh(run, things, rank) if each[1] is not None]
                    chosen = max(ranked, key=lambda each: each[1], default=(UNKNOWN,))[0]
                else:
                    chosen = next((thing for thing, fit in candidates.weigh(run, things, fits) if fit), UNKNOWN)
            if chosen is UNKNOWN:
                return False
            dict.__setitem__(run.blackboard, candidates.key, chosen)
            if isinstance(chosen, Belief):  # Only what was read of the one that it found is a ground.
                chosen._memory.note_read(chosen.id, "pos")
                chosen._memory.note_read(chosen.id, EXISTS)
                if isinstance(self.where, str):
                    fits(run)
            return True

        return look


def find(name: str, among: Any, where: Any = True, *, best: Any = None) -> Formula:
    """A condition that holds if something fits `where`, and puts that on the blackboard under `name`.

    `among` is an exposed class, or a formula or function that gives several things. It keeps the one that it has
    while that fits, and otherwise takes the first, which of a class is the nearest; or else the highest by `best`.
    """
    check_name(name, "what find() puts on the blackboard")
    return Find(name, checked(among, f"finding {name}"), checked(where, f"finding {name}"), checked(best, "best="))


class Remember(Behaviour):
    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = dict(values)
        self.label = "remember " + ", ".join(f"{name} = {text_of(source)}" for name, source in values.items())

    def _build(self, builder: Builder) -> Node:
        return Remembering(builder, self)


class Remembering(Node):
    def __init__(self, builder: Builder, declared: Remember) -> None:
        self.label = declared.label
        self._readers = [builder.value(source, f"remembering {name}") for name, source in declared.values.items()]
        self._writers = [builder.writer(name) for name in declared.values]

    def tick(self, run: Run) -> Status:
        values = [read(run) for read in self._readers]
        if any(value is UNKNOWN for value in values):
            return FAILURE
        for write, value in zip(self._writers, values, strict=True):
            write(run, value)
        return SUCCESS

    fire = tick


def remember(**values: Any) -> Behaviour:
    """A leaf that puts the value of each formula on the blackboard. It fails, and sets none, if one is unknown."""
    for name, source in values.items():
        check_name(name.removeprefix("@"), "what remember() puts on the blackboard")
        checked(source, f"remembering {name}")
    return Remember(values)
