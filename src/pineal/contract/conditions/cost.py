"""Bounds the work that a condition's own text can ask for. The size of the game's collections is the game's affair."""

import ast
from collections.abc import Mapping

MOST_STEPS = 100_000


def steps(node: ast.AST, derived: Mapping[str, int], names: Mapping[str, int]) -> int:
    """At most. `derived` has the steps of each derived property, and `names` the size of what a `for` has bound."""
    match node:
        case ast.GeneratorExp(generators=[ast.comprehension(target=ast.Name(id=name), iter=source, ifs=tests)]):
            count, each = _size(source, derived, names)
            body = sum(steps(part, derived, {**names, name: each}) for part in (node.elt, *tests))
            return steps(source, derived, names) + count * body
        case ast.Name(id=name):
            return names.get(name, 1)
    own = derived.get(node.attr, 1) if isinstance(node, ast.Attribute) else 1
    return own + sum(
        steps(child, derived, names) for child in ast.iter_child_nodes(node) if isinstance(child, ast.expr)
    )


def _size(source: ast.expr, derived: Mapping[str, int], names: Mapping[str, int]) -> tuple[int, int]:
    """How many items it may have, and how large each may be. No value is larger than the work of making it."""
    if isinstance(source, ast.Tuple | ast.List | ast.Set):
        return len(source.elts), max((steps(item, derived, names) for item in source.elts), default=1)
    return steps(source, derived, names), 1
