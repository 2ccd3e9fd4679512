from support import example

squad = example("15_squad")


def calls(lines, who):
    return [line.partition(": ")[2] for line in lines[:-1] if f" {who}: " in line]


def test_each_calls_out_a_plan_of_its_own_and_the_one_who_loses_the_grenade_plans_again():
    turret, lines = squad.assault([squad.Crate("locker", (6, 9), grenades=1), squad.Crate("depot", (12, 12), rounds=6)])
    assert turret.armour == 0
    assert calls(lines, "point")[0] == "I'll loot locker, then bomb turret, then shoot turret!"
    assert calls(lines, "flank")[0] == "I'll loot locker, then loot depot, then bomb turret, then shoot turret!"
    assert calls(lines, "point")[1] == "I'll unplug turret, then shoot turret!"


def test_with_no_grenade_they_take_the_slow_way_and_one_with_no_rounds_says_what_it_lacks():
    turret, lines = squad.assault([])
    assert turret.armour == 0
    assert (calls(lines, "point"), calls(lines, "flank")) == (["I'll unplug turret, then shoot turret!"], [])
    assert 'needs me.rounds > 0, which takes "loot", but it knows of no crate' in lines[-1]
