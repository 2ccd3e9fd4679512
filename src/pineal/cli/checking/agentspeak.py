"""Checks an AgentSpeak source, by itself or against the contract that is given with it; or a project."""

from collections.abc import Iterator
from pathlib import Path

from pineal import Contract
from pineal.brains.agentspeak import AgentSpeak
from pineal.brains.agentspeak.actions import ACTIONS, NOT_SUPPORTED
from pineal.brains.agentspeak.platform import Platform
from pineal.cli.agency import Agency
from pineal.contract.errors import FileError, near_miss


def check(file: str, contract: Contract | None) -> Iterator[FileError | str]:
    """Problems and notes."""
    if Path(file).suffix.lower() == ".mas2j":
        with Agency() as agency:
            agency.load(Path(file))
        return
    program = AgentSpeak.from_file(file)
    if not (program._source.beliefs or program._source.goals or program._source.plans):
        yield f"{file}: it has no belief, goal or plan"
    for name in dict.fromkeys(term.name for term, _ in program._calls() if "." in term.name):
        if name not in ACTIONS and name not in NOT_SUPPORTED:
            program.internal_action(name)(_stand_in)
            note = f"{file}: {name} is no standard internal action, so the game must give it"
            yield f"{note}; or {hint}" if (hint := near_miss(name, ACTIONS)) else note
    if contract is None:
        yield f"{file}: its actions were not checked; give its contract too"
    platform = Platform()
    platform.refuses = platform.refuses if contract else {}
    yield from program._faults(contract, platform)


def _stand_in(me: object, *args: object) -> None:
    """For what the game's code is to supply."""
