"""The page, in a real browser."""

import json
import math
import re

import pytest
from inspector.visits import ask, served, until
from playwright.sync_api import expect
from record import depot
from support import command, run

import pineal

pytestmark = pytest.mark.slow

GOLD, PINK = (0xF5, 0xB8, 0x3D), (0xF2, 0x8C, 0xB1)
COUNT = """(canvas, [r, g, b]) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let i = 0; i < data.length; i += 4) count += data[i] === r && data[i + 1] === g && data[i + 2] === b;
    return count;
}"""


def pixels(page, section, color):
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return page.locator(f"#{section} canvas").evaluate(COUNT, color)


def scrub(page, frame):
    page.get_by_label("Timeline").fill(str(frame))


def test_a_round_is_played_asked_why_scrubbed_back_and_exported(page, tmp_path):
    with served("play", "firefighters", "--seed", 4, "--lockstep", "--record", tmp_path / "run") as url:
        page.goto(url)
        expect(page.get_by_role("dialog")).to_contain_text("You command a crew of four")
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#truth")).to_be_hidden()
        page.get_by_label("Speed").select_option("4")
        page.get_by_role("button", name="Sound alarm").click()
        expect(page.locator(".duties")).to_contain_text("See where the fire is")
        page.get_by_role("button", name="Size up").click()
        expect(page.locator("#scenes")).to_contain_text("extinguish")

        page.get_by_role("button", name="Pause").click()
        page.get_by_label("To whom").select_option(label="bob")
        page.get_by_label("What to say").select_option(label="Order: put out the fire in the [room]")
        page.get_by_label("room", exact=True).select_option("lounge")
        expect(page.locator("#say-channel")).to_have_value("radio")
        page.get_by_role("button", name="Send").click()
        for _ in range(12):
            page.get_by_role("button", name="Step forward").click()
        expect(page.locator("#radio")).to_contain_text("bob to you: agreed")
        page.get_by_role("button", name="Why?").click()
        expect(page.locator("#answer")).to_contain_text("put out the fire in the lounge")

        page.get_by_label("Speed").select_option("8")
        page.get_by_role("button", name="Play").click()
        expect(page.locator(".duties")).to_contain_text("Hear the crew's reports", timeout=180_000)
        page.get_by_role("button", name="Stand down").click()
        expect(page.locator("#result")).to_contain_text("People saved: 3 of 3")
        score = page.locator("#score").inner_text()
        assert int(score) > 600

        with pineal.Recording(tmp_path / "run") as recording:
            [order] = [
                e
                for e in recording.happenings()
                if e.kind == "said" and e.who == "chief" and e.data["protocol"] == "request" and not e.data["repeat"]
            ]
            assert (order.data["channel"], order.data["to"]) == ("radio", ("bob",))
            frame = round(order.time * 10) + 20
            then = recording.why("bob", frame / 10).summary
        page.get_by_role("tab", name="Why").click()
        scrub(page, frame)
        expect(page.locator("#summary")).to_have_text(then)
        expect(page.locator("#truth")).to_be_visible()
        with page.expect_download() as download:
            page.get_by_role("button", name="Save debrief").click()
        download.value.save_as(tmp_path / "debrief.html")
        page.goto("about:blank")

    page.context.set_offline(True)
    page.goto((tmp_path / "debrief.html").as_uri())
    expect(page.locator("#score")).to_have_text(score)
    page.get_by_role("tab", name="Why").click()
    page.locator("#agents").get_by_text("bob", exact=True).click()
    scrub(page, frame)
    expect(page.locator("#panel")).to_contain_text("because chief asked")
    page.get_by_label("Why not").select_option("first_aid")
    expect(page.locator("#verdict")).to_contain_text("bob is not trying to")
    page.get_by_role("tab", name="Talk").click()
    expect(page.locator("#sequence")).to_contain_text("please put out the fire in the lounge")
    assert pixels(page, "believed", GOLD) > 50
    assert command("replay", tmp_path / "run").returncode == 0


def test_a_recording_is_explored_from_the_keyboard_alone(page, house_fire):
    with served("inspect", house_fire) as url, pineal.Recording(house_fire) as recording:
        page.goto(url)
        press, clock = page.keyboard.press, page.locator("#clock b")
        expect(clock).to_have_text(f"{recording.seconds:.1f} s")
        for key in ("Home", *["Shift+ArrowRight"] * 7, "ArrowRight", "ArrowRight", "ArrowLeft"):
            press(key)
        expect(clock).to_have_text("14.1 s")
        press("/")
        page.keyboard.type("bo")
        press("Enter")
        expect(page.locator("#summary")).to_have_text(recording.why("bob", 14.1).summary)
        press("/")
        for key in ("Control+a", "Delete", "Escape", "ArrowDown"):
            press(key)
        expect(page.locator("#believed h2")).to_have_text("As cal believes it")

        for _ in range(25):
            if page.evaluate("document.activeElement.id") != "why-not":
                press("Tab")
        page.keyboard.type("rescue")
        expect(page.locator("#verdict")).to_have_text(str(recording.why_not("cal", "rescue", 14.1)))
        press("Shift+Tab")
        for key, panel, words in [
            ("2", "beliefs", "told by"),
            ("3", "sequence", "how many rooms"),
            ("4", "story", "in play"),
            ("5", "costs", "perception"),
            ("6", "result", "Success"),
        ]:
            press(key)
            expect(page.locator(f"#{panel}")).to_contain_text(words)

        fitted = pixels(page, "truth", GOLD)
        for key in "f+++":
            press(key)
        assert pixels(page, "truth", GOLD) > 2 * fitted
        press("0")
        assert pixels(page, "truth", GOLD) == fitted
        for key in "]]] ":
            press(key)
        expect(clock).to_have_text(f"{recording.seconds:.1f} s")
        expect(page.get_by_role("button", name="Play")).to_be_visible()
        press("?")
        expect(page.get_by_role("dialog")).to_contain_text("Play or pause")


def test_the_two_maps_differ_as_belief_does_from_truth_and_fit_a_tablet(page, house_fire):
    with served("inspect", house_fire) as url:
        page.goto(url)
        page.locator("#agents").get_by_text("bob", exact=True).click()
        scrub(page, 2)
        expect(page.locator("#clock b")).to_have_text("0.2 s")
        assert pixels(page, "truth", PINK) > 100 and pixels(page, "believed", PINK) == 0  # The victims.
        scrub(page, 220)
        page.get_by_role("tab", name="Beliefs").click()
        page.get_by_label("Only what it has wrong").check()
        expect(page.locator("#beliefs li").first).to_contain_text("truly")
        page.get_by_role("tab", name="Story").click()
        page.locator("#story li", has_text="alarm raised").get_by_role("button").click()
        expect(page.locator("#scenes")).to_have_text("alarm")
        for width, height in [(820, 1180), (1024, 768), (1920, 1080)]:
            page.set_viewport_size({"width": width, "height": height})
            assert pixels(page, "truth", PINK) > 20
            for part in ("#truth", "#believed", "#panel", "#scrub", "#play", "#help", "#tab-result"):
                box = page.locator(part).bounding_box()
                assert 0 <= box["x"] <= box["x"] + box["width"] <= width + 1 and box["y"] + box["height"] <= height + 1
                assert min(box["width"], box["height"]) > (200 if part in ("#truth", "#believed", "#panel") else 15)


def test_sight_routes_and_speech_are_drawn(page, tmp_path):
    """The porter walks alone, has a wall to its right, and grumbles once it has a crate."""
    bubble = (0xEE, 0xF2, 0xF8)
    with pineal.Recording(depot.record(tmp_path / "run", 4, ("ann",))) as recording:
        spoke = next(each.time for each in recording.happenings() if each.kind == "said")
        # Its first crate is at hand, and its last is a walk away.
        sets_out = round(10 * [each.time for each in recording.happenings() if each.kind == "started"][-1])
    with served("inspect", tmp_path / "run") as url:
        walking = until(url, lambda _: True, frame=sets_out, chosen="sann")["view"]["truth"]
        assert walking["cones"] == {"sann": [[6, 360, True]]} and len(walking["routes"]["sann"]) >= 4
        page.goto(url)
        expect(page.locator("#summary")).to_be_visible()
        shown = {}
        for frame in (0, sets_out, round(spoke * 10)):
            scrub(page, frame)
            expect(page.locator("#clock b")).to_have_text(f"{frame / 10:.1f} s")
            shown[frame] = [pixels(page, "truth", color) for color in (GOLD, bubble)]
        # Its route is dashed in its own colour. In both moments its bubble covers a little of its disc.
        assert shown[sets_out][0] > shown[round(spoke * 10)][0] + 20
        assert shown[0][1] == 0 and shown[round(spoke * 10)][1] > 500
        floor, whole = pixels(page, "truth", (30, 37, 49)), page.locator("#truth canvas").bounding_box()
        cell = min((whole["width"] - 20) / 20, (whole["height"] - 56) / 6) ** 2
        assert 60 < floor / cell < 90  # Of 117 cells of floor, those within its sight are tinted.


NAME, WORDS = "<img src=x onerror=alert(1)>", "</script><script>document.title='owned'</script><b>=cmd()"


def test_names_and_speech_stay_text_when_served_and_in_a_debrief(page, tmp_path):
    class Odd(depot.Depot):
        def measures(self, world):
            return super().measures(world) | {NAME: WORDS}

        def debrief(self, world):
            return [WORDS]

    Odd.__name__ = "<i>Odd"
    Odd(name=NAME, words=WORDS).run(record=tmp_path / "run")
    assert command("export", tmp_path / "run", tmp_path / "out.html").returncode == 0
    with served("inspect", tmp_path / "run") as url:
        for address in (url, (tmp_path / "out.html").as_uri()):
            page.goto(address)
            for tab, words in [("Why", NAME), ("Beliefs", NAME), ("Talk", WORDS), ("Debrief", WORDS)]:
                page.get_by_role("tab", name=tab).click()
                expect(page.locator("#panel")).to_contain_text(words)
                assert page.locator("img, header i, body script:not([type])").count() == 0
            expect(page).to_have_title("<i>Odd · Pineal")
            expect(page.locator("#measures")).to_contain_text(WORDS)
    assert "owned" not in (tmp_path / "out.html").read_text()


def test_a_thousand_live_agents_are_all_drawn_and_any_can_be_found(page):
    with pineal.World(depot.contract) as world, pineal.inspect(world, browser=False) as inspector:
        for number in range(1000):
            world.add(depot.Porter(number, (5.0 * (number % 40), 5.0 * (number // 40))), depot.mind)
        world.add(depot.Crate("c", (197, 122)))
        run(world, 0.3)
        answer = until(inspector.url, lambda answer: answer["view"]["step"] == 3)
        assert len(answer["view"]["truth"]["things"]) == 1001 and len(json.dumps(answer)) < 100_000
        page.goto(inspector.url)
        expect(page.locator("#more")).to_have_text("and 900 more")
        expect(page.locator("#mode")).to_have_text("Live")
        assert pixels(page, "truth", GOLD) >= 4 * 990
        page.get_by_label("Find an agent").fill("999")
        page.keyboard.press("Enter")
        expect(page.locator("#summary")).to_have_text(world.why(999).summary)
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#mode")).to_have_text("Rewound")
        expect(page.locator("#clock b")).to_have_text("0.2 s")
        page.goto("about:blank")


def test_a_world_with_no_places_and_a_server_that_has_gone_are_both_explained(page):
    contract = pineal.Contract()
    contract.expose("Bank", "gold", placeless=True)
    with pineal.World(contract) as world, pineal.inspect(world, browser=False) as inspector:
        page.goto(inspector.url)
        expect(page.locator("#mode")).to_have_text(re.compile("Waiting"))
        world.add({"gold": math.inf}, pineal.Mind(contract), id="bank", kind="Bank")
        world.step(1)
        expect(page.locator("#truth")).to_contain_text("Nothing here has a position")
        page.get_by_role("tab", name="Beliefs").click()
        expect(page.locator("#beliefs")).to_contain_text("gold inf")
    expect(page.get_by_role("alert")).to_have_text("Pineal has stopped serving this page.")


def test_a_game_that_ends_just_as_the_page_opens_has_its_debrief(page, house_fire):
    with served("inspect", house_fire) as url:
        unfinished = ask(url, "about") | {"result": None}
        page.route("**/about", lambda route: route.fulfill(json=unfinished), times=1)
        page.goto(url)
        expect(page.get_by_role("tab", name="Debrief")).to_be_visible()


def test_a_players_buttons_name_their_only_target_and_its_own_scene_is_shown(page, tmp_path):
    assert command("new", tmp_path / "letter").returncode == 0
    with served("play", tmp_path / "letter", "--as", "cora", "--host", "inline") as url:
        page.goto(url)
        page.get_by_role("button", name="Start").click()
        expect(page.locator("#quick")).to_contain_text("Walk to tree")
        expect(page.locator("#scenes")).to_have_text("at the gate")
        page.goto("about:blank")


def test_in_the_town_a_visitor_asks_aloud_for_a_sword_and_haggles(page):
    with served("play", "town", "--lockstep") as url:
        page.goto(url)
        page.get_by_role("button", name="Start").click()
        page.get_by_role("button", name="Pause").click()
        panel = page.locator("#panel")

        def step_until(text):
            while text not in panel.inner_text():
                clock = page.locator("#clock").inner_text()
                assert float(clock.split()[0]) < 21, text
                page.get_by_role("button", name="Step forward").click()
                expect(page.locator("#clock")).not_to_have_text(clock)

        step_until("Walk to")
        page.get_by_label("What to do").select_option(label="Walk to")
        page.get_by_label("target").select_option("smithy")
        page.get_by_role("button", name="Do it").click()
        step_until("I will give")  # The smith is short of steel, and has seen the armour.
        page.get_by_role("button", name="Refuse").click()
        page.get_by_label("To whom").select_option(label="everyone")
        page.get_by_label("What to say").select_option(label="Say")
        page.get_by_label("words").fill("I want to buy a sword")
        page.get_by_role("button", name="Send").click()
        step_until("for my sword")
        page.get_by_label("Your answer").fill("70")
        page.get_by_role("button", name="Answer").click()
        step_until("Is it a deal?")
        page.get_by_role("button", name="Agree").click()
        step_until("You have 10 gold, 1 armour, 1 sword")
        page.goto("about:blank")
