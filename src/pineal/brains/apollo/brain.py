"""An Apollo rule as a brain."""

import os
from collections.abc import Mapping
from typing import Any

from pineal.brains.apollo import reading
from pineal.brains.apollo.linking import link
from pineal.brains.apollo.lore import Lore
from pineal.brains.apollo.running import Reasoner
from pineal.brains.apollo.terms import Library, Name
from pineal.brains.apollo.trials import Sharing, key_of
from pineal.brains.core.builder import Builder
from pineal.brains.core.nodes import Node
from pineal.brains.core.run import Run
from pineal.brains.core.standing import Standing
from pineal.brains.learning.sharing import checked_report
from pineal.brains.tree.files.supply import Supply
from pineal.contract.errors import ContractError, FileError
from pineal.contract.files.reading import Location, read_text
from pineal.contract.values import NOTHING
from pineal.mind.agent import Agent


class Apollo(Standing):
    """One rule of an Apollo text, with the models and the plans that it uses. `rule` names it, if there are several.

    `code` is any modules, dicts, functions and brains that its plans may execute by name. `memory` and `report` are as
    for a Learner. `file` is what errors call the text, and where its includes are found from.
    """

    def __init__(
        self,
        text: str,
        /,
        *code: Any,
        rule: str | None = None,
        file: str = "<apollo>",
        memory: Any = None,
        report: Any = None,
        blackboard: Mapping[str, Any] = NOTHING,
        until: Any = None,
    ) -> None:
        if not isinstance(text, str) or text.endswith(".apollo"):
            raise ContractError(f"Apollo takes the text itself; for a file, use Apollo.from_file({str(text)!r})")
        library, supply = reading.read(text, file), Supply(code)
        super().__init__(_only_rule(library, file) if rule is None else rule, blackboard=blackboard, until=until)
        self._linked = linked = link(library, Name(self.name, (file, 0)), blackboard, supply.leaves())
        self._code = {name: supply.value(name) for name in linked.code_names()}
        self._memory, self._report = memory, checked_report(self.name, memory, report)

    @classmethod
    def from_file(cls, path: Location, /, *code: Any, **options: Any) -> "Apollo":
        """Read a .apollo file. The options are those of `Apollo`."""
        return cls(read_text(path, any_size=True) + "\n", *code, file=os.fspath(path), **options)

    def _chooser(self, builder: Builder) -> Node:
        return Reasoner(builder, self._linked, self._code, Sharing(self._memory, self._report, self._lore))

    def _lore(self, memory: Any) -> Lore:
        linked = self._linked
        if linked.learning is None:
            raise FileError(*linked.origin, f"the rule {self.name} does not learn; give it `learn begin; end;`")
        init = linked.blocks["init"]
        regular = {step.name for step in init if step.kind == "priority" and not step.is_relative}
        return Lore(memory, linked.learning.weight, linked.plans, regular)

    def learnt(self, source: Run | Agent | Mapping[str, Any], /, *, name: str | None = None) -> str:
        """What a run, an agent or a shared memory has learnt, as the Apollo of a rule that extends this one."""
        if isinstance(source, Run | Agent) and self._memory is not None:
            raise ContractError(f'"{self.name}" learns into a shared memory, so give that to learnt()')
        if isinstance(source, Run):
            source = source._host.learnt(source, key_of(self.name))
        elif isinstance(source, Agent):
            source = (source._runtime.learnt or NOTHING).get(key_of(self.name), NOTHING)
        if name is not None and not (isinstance(name, str) and name.isidentifier()):
            raise ContractError(f"a rule's name is one word, not {name!r}")
        return self._lore(source).written(name or f"{self.name}_learnt", self.name)

    def take(self, memory: dict[str, Any], lesson: Mapping[str, Any]) -> None:
        """Add a lesson that was reported to a shared memory."""
        self._lore(memory).take(lesson)

    def conclude(self, memory: dict[str, Any], who: Any, outcome: float) -> bool:
        """Give the outcome, from -1 to 1, for one that cannot, as when it has died. False if it had no plan."""
        return self._lore(memory).conclude(who, outcome)


def _only_rule(library: Library, file: str) -> str:
    """Of the file's own, the one that no other extends."""
    parents = {rule.parent.text for rule in library.rules.values() if rule.parent and rule.parent.text != rule.name}
    own = [rule for rule in library.rules.values() if rule.origin[0] == file] or list(library.rules.values())
    found = [rule.name for rule in own if rule.name not in parents] or [rule.name for rule in own[:1]]
    if len(found) != 1:
        cause = f"say which rule to follow with rule=; it has {', '.join(found)}" if found else "it has no rule"
        raise FileError(file, 0, cause)
    return found[0]
