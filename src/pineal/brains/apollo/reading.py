"""Turns an Apollo text, and those that it includes, into its definitions."""

from pathlib import Path
from typing import Any

from lark import Token

from pineal.brains.apollo import syntax
from pineal.brains.apollo.terms import Learning, Library, Model, Name, Plan, Rule, Source, Step
from pineal.contract.errors import FileError, Origin, suggest
from pineal.contract.files.reading import is_file, normalised, read_text

_ONLY_IN_A_BODY = ("execute", "fetch", "wait")


def read(text: str, file: str) -> Library:
    library = Library()
    _Reader(text, file, library, {Path(file).resolve()}).read()
    return library


class _Reader:
    def __init__(self, text: str, file: str, library: Library, included: set[Path]) -> None:
        self._text = normalised(text)
        self._file, self._library, self._included = file, library, included

    def _origin(self, part: Any) -> Origin:
        return self._file, (part if isinstance(part, Token) else part.meta).line or 0

    def _error(self, part: Any, cause: str) -> FileError:
        return FileError(*self._origin(part), cause)

    def read(self) -> None:
        parts: list[Any] = syntax.parse(self._text, self._file).children
        for part in parts:
            if part.data == "include":
                self._include(part.children[0])
                continue
            name, parent, *inside = part.children
            known = getattr(self._library, f"{part.data}s")
            if name in known:
                file, line = known[name].origin
                raise self._error(name, f"the {part.data} {name} is defined already, at {Path(file).name}:{line}")
            above = next((Name(str(each), self._origin(each)) for each in parent.children), None)
            try:
                known[str(name)] = getattr(self, f"_{part.data}")((str(name), self._origin(name), above), inside)
            except RecursionError:
                raise self._error(name, f"the {part.data} {name} is nested too deeply") from None

    def _include(self, name: Token) -> None:
        path = Path(self._file).parent / name[1:-1]
        if not is_file(path):
            raise self._error(name, f"there is no file {str(path)!r} to include")
        if path.resolve() not in self._included:
            self._included.add(path.resolve())
            _Reader(read_text(path, any_size=True), str(path), self._library, self._included).read()

    def _model(self, head: tuple[Any, ...], inside: list[Any]) -> Model:
        model = Model(*head)
        for name, value in (each.children for each in inside):
            if name in model.variables:
                raise self._error(name, f"the model {model.name} has {name} already")
            model.variables[str(name)] = self._source(value)
        return model

    def _once_each(self, inside: list[Any]) -> list[Any]:
        for place, part in enumerate(inside):
            if part.data != "uses" and any(part.data == other.data for other in inside[:place]):
                raise self._error(part, f"there is a second `{part.data}` here; put the two in one")
        return inside

    def _rule(self, head: tuple[Any, ...], inside: list[Any]) -> Rule:
        rule = Rule(*head)
        for part in self._once_each(inside):
            if part.data == "uses":
                rule.models.append(Name(str(part.children[0]), self._origin(part)))
            elif part.data == "learn":
                rule.learning = self._learning(part.children)
            else:
                rule.blocks[str(part.data)] = self._block(part.children[0], str(part.data))
        return rule

    def _learning(self, terms: list[Any]) -> Learning:
        learning = Learning()
        for term in terms:
            name, value = term.children[0], self._source(term.children[-1])
            if term.data == "watch":
                learning.watched.append(value)
            elif name == "welfare":
                learning.welfare = value
            elif name != "weight":
                raise self._error(name, f"`learn` has no term {str(name)!r}; {suggest(name, ['weight', 'welfare'])}")
            elif value.tree[0] == "number":
                learning.weight = float(value.tree[1])
            else:
                raise value.error(f"the weight is a number, 0 or more; not {value.text}")
        return learning

    def _plan(self, head: tuple[Any, ...], inside: list[Any]) -> Plan:
        plan = Plan(*head)
        for part in self._once_each(inside):
            if part.data == "context":
                plan.context = [self._source(each) for each in part.children]
            else:
                plan.body = self._block(part.children[0], "body")
        return plan

    # Statements.

    def _block(self, block: Any, where: str, because: str = "") -> list[Step]:
        steps: list[Step] = []
        for part in block.children:
            if part.data == "branch":
                steps += self._branch(part.children, where, because)
            else:
                steps.append(self._step(part, where)._replace(because=because))
        return steps

    def _branch(self, parts: list[Any], where: str, because: str) -> list[Step]:
        """`parts` are each condition with its block, and then perhaps the block of an `else`."""
        if len(parts) < 2:
            return self._block(parts[0], where, because) if parts else []
        test = self._source(parts[0])
        then, rest = self._block(parts[1], where, test.text), self._branch(parts[2:], where, f"not ({test.text})")
        past = [Step("skip", test.origin, skips=len(rest))] if rest else []
        return [Step("unless", test.origin, value=test, skips=len(then) + len(past)), *then, *past, *rest]

    def _step(self, part: Any, where: str) -> Step:
        origin, first, last = self._origin(part), part.children[0], part.children[-1]
        if part.data in _ONLY_IN_A_BODY and where != "body":
            raise self._error(part, f"`{where}` must answer at once; only a plan's body can execute or wait")
        match part.data:
            case "priority" | "binding":
                return Step("set" if part.data == "binding" else "priority", origin, str(first), self._source(last))
            case "drop":
                return Step("drop", origin, str(first))
            case "wait":
                return Step("wait", origin, value=self._source(first))
            case "execute" | "fetch":
                return self._message(last)._replace(into=str(first) if part.data == "fetch" else None)
            case "restart" if where in ("init", "reset"):
                raise self._error(part, f"a rule cannot be reset inside its `{where}`")
            case "restart":
                return Step("reset", origin)
        if first is last and where != "body":
            raise self._error(part, f"say which plan has {first}, as in `{first} feed;`")
        return Step(first.value, origin, "" if first is last else str(last))

    def _message(self, part: Any) -> Step:
        called, *arguments = part.children if part.data == "call" else [part]
        if called.data not in ("name", "attribute"):
            raise self._error(part, "execute takes a plan's name, or a message such as this.eat()")
        target = self._source(called.children[0]) if called.data == "attribute" else None
        return Step("execute", self._origin(part), str(called.children[-1]), target, (*map(self._source, arguments),))

    # Expressions.

    def _source(self, part: Any) -> Source:
        typed = self._text[part.meta.start_pos : part.meta.end_pos]
        return Source(_tree(part), syntax.on_one_line(typed), self._origin(part))


def _tree(part: Any) -> tuple[Any, ...]:
    if isinstance(part, Token):
        return ("word", str(part))
    if part.data == "literal":
        return (part.children[0].type.lower(), str(part.children[0]))
    if part.data == "name":
        return ("name", str(part.children[0]))
    return (str(part.data), *map(_tree, part.children))
