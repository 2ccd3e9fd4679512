"""Leaves that keep a log, and short ways to write a file."""

from dataclasses import dataclass, field

from pineal.brains import Tree


@dataclass
class Doll:
    log: list = field(default_factory=list)
    mood: int = 0


def yes(me, tag=""):
    me.log.append(f"yes{tag}")


def no(me, tag=""):
    me.log.append(f"no{tag}")
    return False


def slow(me, tag="", ticks: int = 1, ok: bool = True):
    me.log.append(f"start{tag}")
    try:
        for _ in range(ticks):
            yield
    except GeneratorExit:
        me.log.append(f"halt{tag}")
        raise
    me.log.append(f"end{tag}")
    return ok


def say(me, what):
    me.log.append(what)


LEAVES = {"yes": yes, "no": no, "slow": slow, "say": say}


def xml(body, more=""):
    """The body starts on line 3."""
    root = '<root BTCPP_format="4" main_tree_to_execute="Main">'
    return f'{root}\n<BehaviorTree ID="Main">\n{body}\n</BehaviorTree>\n{more}</root>'


def read(body, *code, more="", **blackboard):
    return Tree.from_xml(xml(body, more), *code, LEAVES, blackboard=blackboard)


def start(body, *code, more="", **blackboard):
    return read(body, *code, more=more, **blackboard).start(Doll())


def tick(run, dt=1, **changes):
    """What was logged in one tick, and then its status."""
    run.blackboard.update(changes)
    status = run.tick(dt)
    said, run.me.log[:] = " ".join([*map(str, run.me.log), status.name]), []
    return said
