"""A batch as plain text."""

import shutil

from pineal.experiments.groups import Group, labels, rows
from pineal.experiments.runs import Run

_MOST_ODD = 5
_MOST_REASONS = 3


def text(groups: list[Group], odd: list[tuple[Run, list[str]]]) -> str:
    """Groups that do not fit side by side go on below."""
    table = rows(groups)
    names = ["", "runs", *(name.replace("_", " ") for name, _ in table)]
    margin, room = max(map(len, names)), shutil.get_terminal_size((120, 24)).columns
    blocks: list[list[str]] = []
    for index, (group, label) in enumerate(zip(groups, labels(groups), strict=True)):
        cells = [label, str(len(group.runs)), *("{} ({})".format(*row[index]).removesuffix(" ()") for _, row in table)]
        width = max(map(len, cells))
        if not blocks or len(blocks[-1][0]) + 3 + width > room:
            blocks.append([name.ljust(margin) for name in names])
        blocks[-1] = [f"{line}   {cell:<{width}}" for line, cell in zip(blocks[-1], cells, strict=True)]
    lines = [line.rstrip() for block in blocks for line in (*block, "")]
    lines.append("In brackets: 95% confidence intervals, and n where not every run gave a value.")
    if odd:
        more = f"; the first {_MOST_ODD}" * (len(odd) > _MOST_ODD)
        lines += ["", f"{len(odd)} odd run{'s' * (len(odd) > 1)}{more}:"]
    for run, reasons in odd[:_MOST_ODD]:
        lines += [f"  {run.command}", *(f"    {reason.splitlines()[0]}" for reason in reasons[:_MOST_REASONS])]
    return "\n".join(lines)
