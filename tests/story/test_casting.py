import itertools

from hypothesis import given
from hypothesis import strategies as st
from story.keep import Chest, Gate, Keep, Person, contract
from support import attempt, script

import pineal

WATCH = """
    roles:
      captain: {class: Person, count: 1, when: me.awake, best: me.rank}
      guard: {class: Person, when: me.awake}
"""


def crew():
    return Person("ann", rank=1), Person("bob", rank=3), Person("cal", rank=2)


def test_the_best_is_cast_and_the_rest_take_the_open_role():
    assert Keep(WATCH, *crew(), Gate()).run().story.cast == {"captain": ("bob",), "guard": ("ann", "cal")}


def test_one_who_is_removed_is_replaced_from_a_role_that_can_spare_a_player():
    keep = Keep(WATCH, *crew()).run()
    keep.world.remove("bob")
    assert keep.run().story.cast == {"captain": ("cal",), "guard": ("ann",)}
    assert [str(h) for h in keep.log[-3:]] == [
        "bob no longer plays captain",
        "cal no longer plays guard",
        "cal plays captain",
    ]


def test_one_who_stops_fitting_is_replaced_and_does_not_get_the_role_back():
    keep = Keep(WATCH, *crew()).run()
    keep["bob"].awake = False
    assert keep.run().story.cast == {"captain": ("cal",), "guard": ("ann",)}
    keep["bob"].awake = True
    assert keep.run().story.cast == {"captain": ("cal",), "guard": ("ann", "bob")}


def test_a_newcomer_is_cast_and_an_empty_role_is_reported():
    keep = Keep(WATCH).run()
    assert "The role captain needs 1, and has 0." in str(keep.story)
    keep.add("dee")
    assert keep.run().story.cast["captain"] == ("dee",)


def test_one_player_has_two_roles_only_if_they_allow_it():
    story = "roles: {cook: {class: Person, count: 1}, spy: {class: Person, count: 1%s}}"
    assert Keep(story % "", "ann").run().story.cast == {"cook": ("ann",), "spy": ()}
    assert Keep(story % ", also: cook", "ann").run().story.cast == {"cook": ("ann",), "spy": ("ann",)}


@given(st.lists(st.sets(st.sampled_from("abc")), max_size=5), st.lists(st.integers(1, 2), min_size=3, max_size=3))
def test_every_role_is_filled_whenever_any_casting_could_fill_them(skills, counts):
    story = pineal.Organisation("play")
    for role, count in zip("abc", counts, strict=True):
        story.role(role, Person, count=count, when=f"'{role}' in me.trade")
    cast = Keep(story, *(Person(f"p{n}", trade="".join(s)) for n, s in enumerate(skills))).run(0.1).story.cast
    castings = itertools.product(*([*each, None] for each in skills))
    possible = any([choice.count(role) for role in "abc"] == counts for choice in castings)
    assert ([len(cast[role]) for role in "abc"] == counts) == possible
    assert all(role in skills[int(id[1])] for role, ids in cast.items() for id in ids)
    assert len({id for ids in cast.values() for id in ids}) == sum(map(len, cast.values()))


def test_a_role_is_briefed_on_what_it_knows():
    story = "things: {chest: Chest}\nroles: {thief: {class: Person, count: 1, knows: chest}}"
    keep = Keep(story, "ann", "bob", Chest(pos=(50, 50))).run()
    assert keep.world.view("ann").get("chest").full
    assert keep.world.view("bob").get("chest") is None


def test_an_agent_reads_its_roles_and_asks_who_plays_what():
    found = []

    async def ask(me):
        await me.sleep(0.2)
        found.extend([me.roles, await me.who(), await me.who("captain"), await me.who("watch")])
        found.append(await attempt(me.who("captian")))

    keep = Keep(WATCH + "    groups: {watch: [captain, guard]}", *crew()[1:], Person("eve", (90, 90), awake=False))
    keep.world.add(Person("ann"), script(contract, ask))
    keep.run(2)
    assert found[:4] == [("guard",), ["bob", "cal", "eve"], ["bob"], ["bob", "cal"]]
    assert "did you mean 'captain'?" in found[4].reason
    assert keep.world.view("ann").get("eve") is None
