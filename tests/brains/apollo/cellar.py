"""A rule for mice, the objects that it reads, and a short way to write other rules."""

from dataclasses import dataclass, field
from types import SimpleNamespace

# It is typed as loosely as the language allows: = and == in a context, and last semicolons left out.
CELLAR = """
model cellar
begin;
  too_few := town.mouse.count < 50;
  spare := town.cheese.made - town.cheese.sold
end;

rule mice
begin;
  model cellar;
  init
  begin;
    plan nibble priority 5;
    plan nest priority 5;
    plan bolt priority 1;
  end;
  evaluate
  begin;
    if (this.room.contains(objtype(owl)))
      plan bolt priority +5;
    endif
    if (this.cornered)
      plan bite priority +9;
    endif
    if (too_few)  // A comment.
      plan nest priority +2;
    endif
  end;
end;

plan nibble
begin;
  context
  begin;
    this.hungry = true;
    this.cornered == false
  end;
  body
  begin;
    execute this.forage();
    if (this.hungry == false)
      achieved nibble;
    else
      continued nibble;
    endif
  end;
end;

plan nest begin; context begin; spare > 0 end; body begin; execute this.toil("nest") end end
plan bolt begin; body begin; execute this.toil("bolt") end end
plan bite begin; body begin; execute this.toil("bite") end end
"""


class Owl:
    pass


@dataclass
class Mouse:
    id: str = "mouse"
    room: list = field(default_factory=list)
    crumbs: int = 0
    cornered: bool = False
    did: list = field(default_factory=list)

    @property
    def hungry(self):
        return self.crumbs < 3

    def forage(self):
        self.crumbs += 1

    def toil(self, what):
        self.did.append(what)
        try:
            while True:
                yield
        finally:
            self.did.append(f"stop {what}")

    def say(self, *words):
        self.did.append(words[0] if len(words) == 1 else words)

    def fumble(self):
        return False


def town():
    return SimpleNamespace(mouse=SimpleNamespace(count=60), cheese={"made": 9, "sold": 9})


def rule(init, plans, more="", name="r"):
    """`plans` has each body, or each context and body."""
    text = f"rule {name} begin; init begin; {init} end; {more} end;"
    for plan, body in plans.items():
        context, body = ("", body) if isinstance(body, str) else body
        text += f"\nplan {plan} begin; context begin; {context} end; body begin; {body} end; end;"
    return text
