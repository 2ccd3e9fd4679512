"""A run as data. In a mind it goes into the world's save; with no world, the game keeps it."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from pineal.brains.core.blackboards import TEAM, own_copy
from pineal.contract.errors import SaveError
from pineal.contract.values import Reference, is_id, native
from pineal.protocol.codec import Unpacker, is_data, pack
from pineal.protocol.faults import log

if TYPE_CHECKING:
    from pineal.brains.core.run import Run

VERSION = 1
_FORMAT = "pineal brain"


def state_of(run: "Run") -> dict[str, Any]:
    """Its keys are part of the save format."""
    board = {key: own_copy(value) for key, value in run.blackboard.items() if key != TEAM}
    return {"slots": run._program.slots.encode(run), "blackboard": board, "time": run.time, "seed": run._seed}


def restore(run: "Run", state: Mapping[str, Any], *, halted: bool) -> bool:
    """False if the brain has changed so that a part of it must start afresh."""
    run.blackboard.update(own_copy(state["blackboard"]))
    run.time, run._seed = state["time"], state["seed"]
    return run._program.slots.decode(run, state["slots"], halted=halted)


def changed(name: str) -> str:
    return f'"{name}" has changed since it was saved, so a part of it starts afresh'


def _by_id(value: Any) -> Any:
    """With each of the game's objects that has an id replaced by that."""
    if type(value) is dict:
        return {_by_id(key): _by_id(item) for key, item in value.items()}
    if type(value) in (list, tuple, set, frozenset):
        return type(value)(map(_by_id, value))
    if is_id(id := native(getattr(value, "id", None))):
        value = Reference()
        value.id = id
    return value


def written(run: "Run") -> dict[str, Any]:
    if run._busy or run._host.in_mind:
        raise SaveError("a run is saved between ticks, and one in a mind is saved with its world")
    state = _by_id(state_of(run))
    try:
        return {"format": _FORMAT, "version": VERSION, "brain": run._program.name, "state": pack(state)}
    except TypeError as error:
        culprit = next(
            (repr(key.rpartition("/")[2]) for key, value in state["blackboard"].items() if not is_data(value)),
            "a leaf's argument or a steered body",
        )
        raise SaveError(
            f'{culprit}, in "{run._program.name}", cannot be saved: {error}, or objects with an `id`'
        ) from None


def read(run: "Run", saved: Any, objects: Mapping[Any, Any] | Callable[[Any], Any]) -> None:
    name = run._program.name
    if not isinstance(saved, Mapping) or saved.get("format") != _FORMAT:
        raise SaveError(f'"{name}" loads what run.save() returned, and this is not that')
    if saved.get("version") != VERSION:
        raise SaveError(f"this was saved in version {saved.get('version')} of the format, and Pineal reads {VERSION}")
    if saved.get("brain") != name:
        raise SaveError(f'this was saved by "{saved.get("brain")}", not by "{name}"')

    def find(id: Any) -> Any:
        try:
            return run.me if id == getattr(run.me, "id", None) else objects(id) if callable(objects) else objects[id]
        except LookupError:
            raise SaveError(
                f'"{name}" was saved holding the object {id!r}; pass it in objects={{id: object}}'
            ) from None

    try:
        whole = restore(run, Unpacker()(saved["state"], find), halted=False)
    except SaveError:
        raise
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise SaveError(f'what "{name}" was saved as is damaged ({type(error).__name__}: {error})') from error
    if not whole:
        log.warning("%s", changed(name))
