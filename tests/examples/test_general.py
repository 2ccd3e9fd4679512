import math

from support import example

war = example("25_general")
IN_ORDER = ["farms"] * 3 + ["barracks"] + ["soldiers"] * 2


def test_in_peace_it_keeps_to_its_build_order_and_musters_its_soldiers():
    red, (_, *soldiers), _ = war.campaign(raid=False)
    assert red.built == IN_ORDER
    assert [math.dist(each.pos, war.MUSTER) <= 1.5 for each in soldiers] == [True, True]


def test_a_raid_that_its_keep_sees_changes_the_order_and_is_beaten_off():
    red, (keep, raider, *_), why = war.campaign()
    assert red.built[:3] == ["barracks", "soldiers", "farms"]
    assert (keep.standing, raider.standing) == (True, False)
    assert "rush a barracks" in why


def test_one_that_keeps_to_the_order_in_a_raid_loses_its_keep():
    red, (keep, *_), _ = war.campaign(wary=False)
    assert (red.built, keep.standing) == (IN_ORDER, False)


def test_it_commands_the_same_from_a_worker_of_its_own():
    assert war.campaign(host="process", lockstep=True)[:2] == war.campaign()[:2]


def test_it_prints_the_three_campaigns(capsys):
    war.main()
    assert [line.split()[-1] for line in capsys.readouterr().out.splitlines()[:3]] == ["stands.", "burns.", "stands."]
