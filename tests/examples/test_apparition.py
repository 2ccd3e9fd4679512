import math

from support import example

import pineal

crypt = example("27_apparition")


def test_the_scene_plays_once_in_order_and_the_guide_then_acts_on_what_he_saw():
    guide, (*heard, why) = crypt.tour((12, 5))
    assert [line.partition(" s  ")[2] for line in heard] == ["guide: Did you hear that?", "monk: Turn back."]
    assert guide.pos[0] < 10
    assert "get out of here" in why


def test_nothing_happens_to_one_who_stays_out_of_the_crypt():
    guide, (*heard, _) = crypt.tour((9, 5))
    assert (heard, math.dist(guide.pos, (9, 5)) < 2) == ([], True)


def test_the_guide_holds_his_mark_for_as_long_as_the_monk_is_there():
    with pineal.World(crypt.contract, strict=True) as world:
        pat = world.add(crypt.Person("pat", (12, 5)))
        guide, places = world.add(crypt.Person("guide", (11, 5)), crypt.guide), []
        world.view(pat)
        world.step(0.1)
        for _ in crypt.haunting(world):
            world.step(0.1)
            if world.view(pat).get("monk"):
                places.append(guide.pos)
    assert (len(places) >= 29, set(places)) == (True, {(13, 4)})
