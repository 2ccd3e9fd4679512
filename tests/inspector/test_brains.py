"""Brains as the page draws them, and as a recording keeps them."""

import itertools
import json
import random

import pytest
from inspector import castle
from inspector.visits import served
from playwright.sync_api import expect
from support import command, run

import pineal
from pineal.brains import Machine
from pineal.brains.agentspeak import AgentSpeak

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def siege(tmp_path_factory):
    """The recording, and what the live world said after each step."""
    path = tmp_path_factory.mktemp("castle") / "castle.rec"
    with pineal.World(castle.contract, strict=True, record=path) as world:
        return path, castle.play(world)


@pytest.fixture(scope="module")
def url(siege):
    with served("inspect", siege[0]) as url:
        yield url


def look(page, agent, frame):
    page.locator("#agents").get_by_text(agent, exact=True).click()
    page.get_by_label("Timeline").fill(str(frame))
    expect(page.locator("#clock b")).to_have_text(f"{frame / 10:.1f} s")
    expect(page.locator(".who b")).to_have_text(agent)


def labels(choice, mark):
    return [option.label for option in choice.options if option.mark == mark]


def boxes(locator):
    return locator.evaluate_all("all => all.map((each) => each.getBoundingClientRect().toJSON())")


def overlap(a, b):
    return all(min(a[end], b[end]) > max(a[start], b[start]) for start, end in [("left", "right"), ("top", "bottom")])


def holds(outer, inner, slack=0):
    starts = all(outer[side] - slack <= inner[side] for side in ("left", "top"))
    return starts and all(inner[side] <= outer[side] + slack for side in ("right", "bottom"))


def test_a_recording_gives_the_choices_that_the_live_world_gave(siege):
    path, said = siege
    with pineal.Recording(path) as recording:
        for name, why in (each for step in said[::2] for each in step.items()):
            assert recording.why(name, why.time).choices == why.choices
    assert len({choice.form for why in said[25].values() for choice in why.choices}) == 6
    live = said[29]["guard"]
    assert command("why", path, "guard", "--at", 3).stdout.strip() == str(live)
    machine, tree = json.loads(command("why", path, "guard", "--at", 3, "--json").stdout)["choices"]
    assert [arrow["label"] for arrow in machine["arrows"]] == [arrow.label for arrow in live.choices[0].arrows]
    assert [node["mark"] for node in tree["options"]] == [node.mark for node in live.choices[1].options]


def test_a_tree_of_60_nodes_shows_its_running_path_small_and_large(page, url, siege):
    tree = siege[1][29]["guard"].choices[1]
    page.goto(url)
    look(page, "guard", 30)
    expect(page.locator(".brain > .goal b")).to_have_text(["watch", "chores"])
    expect(page.locator(".outline .label")).to_have_text([node.label for node in tree.options])
    expect(page.locator(".outline > li > ul > li > ul > li > .chosen .label")).to_have_text(["goto (5.5, 4.5)"])
    for mark, meaning in [("chosen", "running"), ("passed", "succeeded"), ("failed", "failed")]:
        expect(page.locator(".outline").get_by_role("img", name=meaning)).to_have_count(len(labels(tree, mark)))

    page.get_by_role("button", name="Enlarge chores").click()
    expect(page.locator("#lens .box.chosen")).to_contain_text(labels(tree, "chosen"))
    expect(page.locator("#lens .wire.chosen")).to_have_count(2)
    nodes, [port] = boxes(page.locator("#lens .box > rect")), boxes(page.locator("#lens-view"))
    assert len(nodes) == 60 and not any(itertools.starmap(overlap, itertools.combinations(nodes, 2)))
    assert min(node["height"] for node in nodes) >= 17 and holds(port, boxes(page.locator("#lens .box.chosen"))[-1])
    page.keyboard.press("0")
    assert all(holds(port, node) for node in boxes(page.locator("#lens .box > rect")))

    page.get_by_label("Timeline").fill("85")
    expect(page.locator("#lens-words")).to_contain_text('"chores" is not running at this moment')
    page.keyboard.press("Escape")
    expect(page.locator("#lens")).to_be_hidden()


def test_a_machine_shows_where_it_is_how_it_came_and_the_ways_out_at_any_time(page, url):
    page.goto(url)
    look(page, "guard", 85)
    expect(page.locator(".ways li").first).to_contain_text("Came by striking → parrying · on done")
    expect(page.locator(".ways")).to_contain_text("any → dead · when me.health == 0")
    expect(page.locator(".ways")).not_to_contain_text("working")
    page.keyboard.press("b")
    here = page.locator("#lens .box.chosen")
    expect(here).to_contain_text(["war", "fighting", "parrying"])
    war, fighting, parrying = boxes(here.locator("rect"))
    assert holds(war, fighting) and holds(fighting, parrying)
    expect(page.locator("#lens .wire.taken text")).to_have_text(["on done"])
    expect(page.locator("#lens .stub")).to_have_text(["searching anew", "in war", "back", "any"])
    page.get_by_label("Timeline").fill("62")
    expect(here).to_contain_text(["war", "searching"])
    expect(page.locator("#lens .wire.taken text")).to_have_text(["when me.alarm"])


def test_plans_scores_and_sets_are_drawn_under_the_goals_that_they_serve(page, url):
    page.goto(url)
    look(page, "smith", 25)
    serve, arm = (
        page.locator(".chain > li", has=page.get_by_text(goal, exact=True))
        for goal in ("serve the king", "get a sword")
    )
    expect(serve.locator(".option")).to_contain_text(["✗hide · when me.alarm", "arm · when not me.sword", "idle"])
    expect(arm.locator(".option")).to_contain_text(["✓mine1", "✓mine1", "▶", "4forge2", "3 of 5"])

    look(page, "pretender", 25)
    expect(page.locator(".option.failed")).to_contain_text("me.crowned · is given by no action")

    look(page, "climber", 25)
    expect(page.locator(".option .figure")).to_have_text(["2", "1.2", "-2"])
    best, next_best, loss = boxes(page.locator(".bar i:not(.zero)"))
    assert next_best["width"] / best["width"] == pytest.approx(0.6, abs=0.02)
    assert (loss["right"], loss["width"]) == pytest.approx((best["left"], best["width"]), abs=1)

    look(page, "orc", 25)
    health = page.locator(".variable", has_text="middling")
    expect(health.locator(".figure")).to_have_text(["0", "0.4", "0.6"])
    (axis, crisp), fills = boxes(health.locator("line")), boxes(health.locator("polygon"))
    assert (crisp["left"] - axis["left"]) / axis["width"] == pytest.approx(0.8, abs=0.02)
    whole = boxes(health.locator("polyline"))[1]["height"]
    assert [fill["height"] / whole for fill in fills] == pytest.approx([0, 0.4, 0.6], abs=0.03)
    expect(page.locator(".sets .passed")).to_contain_text(["middling then", "high then"])

    look(page, "plain", 25)
    page.keyboard.press("b")
    expect(page.locator("#lens")).to_contain_text("plain is following no brain")
    expect(page.locator(".brain")).to_have_count(0)


def test_while_it_plays_nothing_is_made_anew_moved_or_scrolled(page, url):
    page.goto(url)
    look(page, "guard", 1)
    page.get_by_role("button", name="Enlarge chores").click()
    page.evaluate("for (const id of ['panel', 'lens-view']) document.getElementById(id).scrollTop = 333")
    parts = page.locator(".brain button, .brain svg, #lens .box")
    parts.evaluate_all("all => all.forEach((each) => (each.wasHere = true))")
    before = boxes(page.locator("#panel .states")), boxes(page.locator("#lens .tree"))
    for frame in range(5, 60, 9):
        page.get_by_label("Timeline").fill(str(frame))
        expect(page.locator("#clock b")).to_have_text(f"{frame / 10:.1f} s")
        assert (boxes(page.locator("#panel .states")), boxes(page.locator("#lens .tree"))) == before
    expect(page.locator("#lens .box.chosen").last).to_contain_text("wait 3 s")
    assert parts.evaluate_all("all => all.every((each) => each.wasHere)")

    page.evaluate("document.getElementById('panel').scrollTop = 1e6")
    bottom = page.locator("#panel").evaluate("panel => panel.scrollTop")
    page.get_by_role("button", name="Play").click()
    expect(page.locator("#lens .past")).to_be_visible()  # The tree has given way to a much smaller brain.
    assert page.locator("#panel").evaluate("panel => panel.scrollTop") >= bottom - 100
    assert page.locator("#lens-view").evaluate("port => port.scrollTop") == 333


def test_in_a_debrief_too_labels_stay_text(page, siege, tmp_path):
    assert command("export", siege[0], tmp_path / "out.html").returncode == 0
    page.goto((tmp_path / "out.html").as_uri())
    page.get_by_role("tab", name="Why").click()
    page.locator("#agents").get_by_text("odd", exact=True).click()
    expect(page.locator(".brain > .goal b")).to_contain_text([castle.MARKUP] * 4)
    for number in range(4):
        page.locator("button.enlarges").nth(number).click()
        expect(page.locator("#lens-view")).to_contain_text(castle.MARKUP if number < 3 else "if health is high")
        assert page.locator("img").count() == 0
    page.locator("#agents").get_by_text("climber", exact=True).click()
    expect(page.locator("#lens .option")).to_have_count(3)


def tangle(seed):
    """Up to 14 states, nested anyhow, with arrows of every kind."""
    rng, machine = random.Random(seed), Machine(f"tangle {seed}")
    names = [f"s{number}" + "x" * rng.choice([0, 0, 9, 60]) for number in range(1 + seed % 14)]
    for number, name in enumerate(names):
        machine.state(name, inside=rng.choice([None, None, *names[:number][-2:]]))
    for number in range(rng.randrange(2 * len(names) + 1)):
        source = rng.choice(["*", *names])
        if rng.random() < 0.1:
            machine.go(source, rng.choice(names), on="push", push=True)
            machine.back(source, on="back")
        else:
            machine.go(source, rng.choice(names), on=f"e{number}", when=rng.choice([True, "me.ore > 1 or me.sword"]))
    return machine


def test_any_machine_is_laid_out_live_with_nothing_on_top_of_anything_else(page):
    with pineal.World(castle.contract, strict=True) as world, pineal.inspect(world, browser=False) as inspector:
        for seed in range(14):
            world.add(castle.Soldier(f"m{seed}", (seed, 0)), tangle(seed).mind(castle.contract))
        run(world, 0.2)
        page.goto(inspector.url)
        expect(page.locator(".brain")).to_be_visible()
        page.keyboard.press("b")
        for seed in range(14):
            expect(page.locator("#lens-brains")).to_contain_text(f"tangle {seed} ")
            [choice] = world.why(f"m{seed}").choices
            for part in ("#lens", "#panel"):
                check_chart(page.locator(f"{part} svg.states"), choice)
            page.keyboard.press("ArrowDown")
        page.goto("about:blank")


MEASURE = """(chart) => {
    const of = (selector) => [...chart.querySelectorAll(selector)].map((each) => {
        const { x, y, width, height } = each.getBBox();
        const title = each.parentNode.firstChild.textContent;
        return { left: x, top: y, right: x + width, bottom: y + height, title };
    });
    const { width, height } = chart.viewBox.baseVal;
    const whole = { left: 0, top: 0, right: width, bottom: height };
    return [whole, ...[".box:not(.stub) > rect", ".stub > rect, .wire > rect", ".wire polygon", ".wire path"].map(of)];
}"""


def check_chart(chart, choice):
    whole, states, tags, heads, paths = chart.evaluate(MEASURE)
    assert [state["title"].split(" · ")[0] for state in states] == [option.label for option in choice.options]
    assert all(holds(whole, each, 1) for each in (*states, *tags, *paths))
    depths = [option.depth for option in choice.options]
    for a, b in itertools.combinations(range(len(states)), 2):
        inside = all(depth > depths[a] for depth in depths[a + 1 : b + 1])
        assert holds(states[a], states[b]) if inside else not overlap(states[a], states[b])
    leaves = [state for state, depth, after in zip(states, depths, [*depths[1:], 0], strict=True) if after <= depth]
    assert not any(itertools.starmap(overlap, itertools.combinations([*leaves, *tags], 2)))
    pairs = list(dict.fromkeys((arrow.source, arrow.target) for arrow in choice.arrows))
    for (source, target), head in zip(pairs, heads, strict=True):
        if target >= 0 and not (source >= 0 and holds(states[target], states[source])):
            assert holds(states[target], head, 8) and not holds(states[target], head)


def test_an_agentspeak_agent_shows_the_plan_that_it_follows_and_the_one_that_did_not_apply(page):
    program = AgentSpeak("tired. !watch. +!watch : not tired <- goto([9, 9]). +!watch : tired <- .wait(60000).")
    with pineal.World(castle.contract, strict=True) as world, pineal.inspect(world, browser=False) as inspector:
        world.add(castle.Soldier("sentry", (1, 1)), program.mind(castle.contract))
        run(world, 0.2)
        page.goto(inspector.url)
        expect(page.locator(".brain .chosen")).to_contain_text("+!watch : tired")
        expect(page.locator(".brain .failed")).to_contain_text("+!watch : not (tired)")
        page.goto("about:blank")
