"""Runs the manual's blocks.

Python that stands alone, or follows from what is above it on its page, needs nothing: `test_pages.py` runs it. Nor
do shell commands, marked `sh`, which `test_terminal.py` types; nor a block that is quoted word for word from an
example. Any other gets a test, anywhere under `tests/`, that names it by some of its words and gives it a setting:

    @runs("actions", "def pour")
    def test_the_pot_fills(doc):
        doc.run(contract=contract, Cook=Cook, Pot=Pot)
        ...

That test fails unless every statement of the block has been executed, with those of its plans and handlers.
"""

import ast
import contextlib
import functools
import inspect
import io
import logging
import re
import sys
import tempfile
import types
from logging.handlers import BufferingHandler
from pathlib import Path

from docs.manual import block, blocks
from support import ROOT

import pineal

FUNCTIONS = ast.FunctionDef, ast.AsyncFunctionDef


def chosen(page, *words):
    """With no words, all of the page's Python."""
    return [block(page, each) for each in words] or blocks(page, "python")


def runs(page, *words):
    """Declare the blocks that a test runs. It gets them as `doc`, and starts in an empty folder."""

    def decorate(test):
        @functools.wraps(test)
        def checked(**fixtures):
            with reading(page, chosen(page, *words)) as doc:
                test(doc=doc, **fixtures)
            missed = [f"{each}: {line}" for each in doc.blocks for line in doc.missed(each)]
            assert not missed, "the test never got to these:\n" + "\n".join(missed)

        signature = inspect.signature(test)
        checked.__signature__ = signature.replace(parameters=[p for n, p in signature.parameters.items() if n != "doc"])
        return checked

    return decorate


@functools.cache
def _tests():
    paths = *ROOT.glob("tests/**/test_*.py"), *ROOT.glob("tests/cluster/sealed_*.py")
    return [path.read_text(encoding="utf-8") for path in paths]


@functools.cache
def _declarations():
    """Read from the source, so that the answer is the same whichever tests are collected."""
    tops = [top for source in _tests() if "\n@runs(" in source for top in ast.parse(source).body]
    tests = [top for top in tops if isinstance(top, ast.FunctionDef) and top.name.startswith("test_")]
    calls = [each for test in tests for each in test.decorator_list if ast.unparse(each).startswith("runs(")]
    return [[ast.literal_eval(each) for each in call.args] for call in calls]


def declared(page):
    return {each for name, *words in _declarations() if name == page for each in chosen(page, *words)}


@functools.cache
def _examples():
    """Those that some test names; and the projects that the tests of the tutorial and of Evennia play."""
    paths = [path for path in ROOT.glob("examples/*.py") if any(path.stem in source for source in _tests())]
    for folder in ("examples/evennia", "src/pineal/cli/starter"):
        paths += [path for path in (ROOT / folder).rglob("*") if path.suffix in (".py", ".yaml")]
    return [path.read_text(encoding="utf-8") for path in paths]


def quoted(each):
    """No output is ever a quotation, so a block that shows some must be run."""
    return each.shown is None and any(f"\n{each.text}" in f"\n{source}" for source in _examples())


@contextlib.contextmanager
def reading(page, found):
    """Blocks run as a script's top level does. Whatever Pineal logs, such as a crash in a plan, is a failure."""
    log, logged = logging.getLogger("pineal"), BufferingHandler(1000)
    logged.setLevel(logging.WARNING)
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        stack.enter_context(contextlib.chdir(folder))
        stack.callback(sys.modules.__setitem__, "__main__", sys.modules["__main__"])
        script = sys.modules["__main__"] = types.ModuleType("__main__")
        vars(script).update(__file__=str(Path(folder, "game.py")), pineal=pineal)
        log.addHandler(logged)
        stack.callback(log.removeHandler, logged)
        stack.callback(lambda: [each.close() for each in list(vars(script).values()) if type(each) is pineal.World])
        yield Doc(page, found, vars(script), stack)
    assert not logged.buffer, "\n".join(map(logged.format, logged.buffer))


class Doc:
    """Some blocks of one page. `doc.x` is the `x` that they have set."""

    def __init__(self, page, found, names, stack):
        self.page, self.blocks, self.names, self._stack = page, found, names, stack
        self._reached, self._read, self.printed = set(), set(), ""
        names["__reached__"] = self._reached.add

    def __getattr__(self, name):
        if name not in self.names:
            raise AttributeError(f"the blocks have set no {name}")
        return self.names[name]

    def run(self, *words, **setting):
        """Run the blocks that have these words, or else all that the test declares, and check what they print."""
        self.names.update(setting)
        for each in chosen(self.page, *words) if words else self.blocks:
            self.execute(each)

    def execute(self, each):
        with contextlib.redirect_stdout(io.StringIO()) as out:
            exec(self._compile(each, ast.parse(each.text).body), self.names)
        self.printed = out.getvalue()
        if each.shown is not None:
            assert self.printed == each.shown, f"{each} prints:\n{self.printed}"
            return
        lines = iter(self.printed.splitlines())
        for said in re.findall(r"^ *print\(.*\)  # (.*)", each.text, re.MULTILINE):
            assert said in lines, f"{each} says that it prints {said}, and prints:\n{self.printed}"

    def plan(self, *words, **setting):
        """For a block that ends in lines of a plan: run what is before its first use of `me`, and return the rest."""
        self.names.update(setting)
        (each,) = chosen(self.page, *words) if words else self.blocks
        tops = ast.parse(each.text).body
        at = next(at for at, top in enumerate(tops) if not isinstance(top, FUNCTIONS) and _uses_me(top))
        exec(self._compile(each, tops[:at]), self.names)
        rest = self._compile(each, tops[at:], ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)

        async def plan(me):
            self.names["me"] = me
            if lines := eval(rest, self.names):
                await lines

        return plan

    def text(self, *words):
        """A block for the test itself to give to a reader, or to another process."""
        (each,) = chosen(self.page, *words) if words else self.blocks
        self._read.add(each)
        return each.text

    def write(self, name, *words):
        (path := Path(name)).write_text(self.text(*words), encoding="utf-8")
        return path

    def open(self, contract, level=None, **options):
        """A strict world, which the blocks know as `world`."""
        self.names["world"] = self._stack.enter_context(pineal.World(contract, level, strict=True, **options))
        return self.world

    def missed(self, each):
        """The statements that have not been executed."""
        if each in self._read:
            return []
        if each.language != "python":
            return ["all of it"]
        return self._unreached(each, ast.walk(ast.parse(each.text)))

    def idle(self, each):
        """The plans and handlers that have not been begun."""
        functions = [node for node in ast.walk(ast.parse(each.text)) if isinstance(node, FUNCTIONS)]
        served = [node for node in functions if node.decorator_list or isinstance(node, ast.AsyncFunctionDef)]
        return self._unreached(each, [line for node in served for line in [*filter(_acts, node.body)][:1]])

    def _unreached(self, each, nodes):
        lines = sorted({node.lineno for node in nodes if _acts(node)})
        return [each.text.splitlines()[line - 1].strip() for line in lines if each.line + line - 1 not in self._reached]

    def _compile(self, each, tops, flags=0):
        """Each statement notes that it was reached, and a traceback names the line of the page."""
        tree = ast.increment_lineno(ast.Module(tops, []), each.line - 1)
        for node in list(ast.walk(tree)):
            for part in ("body", "orelse", "finalbody"):
                if isinstance(lines := getattr(node, part, None), list):
                    setattr(node, part, [new for line in lines for new in _noted(line)])
        return compile(ast.fix_missing_locations(tree), str(each.path), "exec", flags, dont_inherit=True)


def _uses_me(top):
    return any(isinstance(node, ast.Name) and node.id == "me" for node in ast.walk(top))


def _acts(node):
    """Whether it is a statement, other than a docstring, a `...` or a `pass`."""
    empty = isinstance(node, ast.Pass) or (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
    return isinstance(node, ast.stmt) and not empty


def _noted(line):
    note = ast.Expr(ast.Call(ast.Name("__reached__", ast.Load()), [ast.Constant(line.lineno)], []))
    return [ast.copy_location(note, line), line] if _acts(line) else [line]
