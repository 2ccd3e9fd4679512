"""Translates BehaviorTree.CPP's scripts into the condition language, which may also be written as it is."""

import ast
import keyword
import re
from collections.abc import Callable
from typing import Any

from pineal.contract.conditions.expression import tree_of
from pineal.contract.errors import ContractError

_STRING = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TOKEN = re.compile(rf"{_STRING}|\.\.|\.\s*[^\W\d]\w*|[0-9]\w*|@?[^\W\d]\w*|&&|\|\||[-+*/:=!<>]=|\S")
_STATEMENT = re.compile(rf"(?:{_STRING}|[^;])+")
_ASSIGNMENT = re.compile(r"\s*([^\s=:+*/<>!-]+)\s*(:=|[-+*/]?=(?!=))(.*)", re.DOTALL)
_SETTERS = ("=", ":=", "+=", "-=", "*=", "/=")
_OWN_WORDS = ("and", "or", "not", "in", "is", "if", "else", "for", "None", "True", "False")
# `!` binds as tightly as Python's `~`, and `a ? b : c` has the shape of `a if b else c`. `_Mender` puts both right.
_THEN = "then__"
_SPELLING = {
    "&&": " and ",
    "||": " or ",
    "!": "~",
    "?": f" if {_THEN}(",
    ":": ") else ",
    "true": "True",
    "false": "False",
}
_UNSUPPORTED = {
    **dict.fromkeys("&|^~", "arithmetic on bits is not supported; for truth values write &&, || and !"),
    "..": "joining text with .. is not supported; do that in a leaf",
    **dict.fromkeys(_SETTERS, "nothing can be set here; to compare, write =="),
    ";": "only one expression can stand here",
    **dict.fromkeys("{}", "a script names an entry with no braces"),
}


def is_entry(text: str) -> bool:
    """Whether it can name something on the blackboard. With `@`, that is the team's or the outermost."""
    return text.removeprefix("@").isidentifier() and text not in ("me", "true", "false", "None", "True", "False")


def statements(script: str) -> list[str]:
    return [each.strip() for each in _STATEMENT.findall(script) if each.strip()]


def assignment(statement: str) -> tuple[str, str, str]:
    """The entry that it sets, its operator, and the expression."""
    if not (found := _ASSIGNMENT.fullmatch(statement)):
        raise ContractError(f'"{statement}" sets nothing; write name := value, or test it in a <ScriptCondition>')
    if not is_entry(found[1]):
        raise ContractError(f"a script can set only a name on the blackboard, not {found[1]}")
    if any(token in _SETTERS for token in _TOKEN.findall(found[3])):
        raise ContractError(f'"{statement}" sets two things; put ; between statements, or to compare, write ==')
    return found[1], found[2], found[3].strip()


class _Mender(ast.NodeTransformer):
    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        return ast.UnaryOp(ast.Not() if isinstance(node.op, ast.Invert) else node.op, self.visit(node.operand))

    def visit_IfExp(self, node: ast.IfExp) -> Any:
        self.generic_visit(node)
        match node.test:
            case ast.Call(func=ast.Name(id=name), args=[then]) if name == _THEN:
                return ast.IfExp(node.body, then, node.orelse)
        return node


def translate(expression: str, is_member: Callable[[str], bool]) -> tuple[str, dict[str, str]]:
    """The text in the condition language, and the entry behind each name that had to be spelt otherwise there.

    A member of an enum becomes its name in quotes, which conditions take to equal it.
    """
    aliases: dict[str, str] = {}
    after_or = [False]  # For each bracket that is open.

    def spell(found: re.Match[str]) -> str:
        token = found[0]
        if token in _UNSUPPORTED and not (token in "{}" and re.search(r"\bin\s*\{", expression)):
            raise ContractError(f'in "{expression}": {_UNSUPPORTED[token]}')
        if token == "&&" and after_or[-1]:
            cause = "BehaviorTree.CPP may take a || b && c as (a || b) && c; say which is meant with brackets"
            raise ContractError(f'in "{expression}": {cause}')
        if token == "(":
            after_or.append(False)
        elif token == ")" and after_or[1:]:
            after_or.pop()
        elif token in ("||", "?", ":", ","):
            after_or[-1] = token == "||"
        if token[1:] and (token[0] == "@" or (keyword.iskeyword(token) and token not in _OWN_WORDS)):
            aliases[alias := f"{token.replace('@', 'global_')}_"] = token
            return alias
        return repr(token) if token.isidentifier() and is_member(token) else _SPELLING.get(token, token)

    text = _TOKEN.sub(spell, expression.strip().removesuffix(";")).strip()
    try:
        return ast.unparse(_Mender().visit(tree_of(text))), aliases
    except ContractError as error:
        cause = str(error).removesuffix("; compare with ==, and join with and, or, not")
        raise ContractError(f'in "{expression:.200}": {cause}') from None
