"""A round of the zoo is won in each mode, by the page's own controls. Time moves a step at a click."""

import contextlib

import pytest
from inspector.visits import served
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


class Seat:
    def __init__(self, page):
        self.page = page

    def step(self):
        clock = self.page.locator("#clock").inner_text()
        assert float(clock.split()[0]) < 100, self.page.locator("#panel").inner_text()
        self.page.keyboard.press("ArrowRight")
        expect(self.page.locator("#clock")).not_to_have_text(clock)

    def until(self, text, where="body"):
        while text not in self.page.locator(where).inner_text():
            self.step()

    def _fill(self, form, what, blanks):
        self.page.get_by_label(f"What to {form}").select_option(label=what)
        for name, value in blanks.items():
            self.page.locator(f"form:has(#{form}-what)").get_by_label(name, exact=True).select_option(value)
        self.page.locator(f"#{form}-send").click()
        self.page.evaluate("document.activeElement.blur()")

    def do(self, what, **blanks):
        if (button := self.page.locator("#quick").get_by_text(f"{what} {', '.join(blanks.values())}")).count():
            button.click()
        else:
            self._fill("do", what, blanks)

    def order(self, who, what, **blanks):
        self.page.get_by_label("To whom").select_option(label=who)
        self._fill("say", f"Order: {what}", blanks)


@contextlib.contextmanager
def seated(page, *args):
    with served("play", "zoo", "--host", "inline", *args) as url:
        page.goto(url)
        page.get_by_role("button", name="Start").click()
        page.get_by_role("button", name="Pause").click()
        yield Seat(page)
        page.goto("about:blank")


def test_the_tiger_is_freed_with_a_pass_and_a_frightened_visitors_help(page):
    with seated(page, "--seed", 1002, "--set", "mission=tiger") as seat:
        seat.until("timid visitor")
        seat.order("timid visitor", "[job] [gate]", job="bait", gate="north exit", how="threaten")
        seat.until("agreed", "#radio")
        page.get_by_role("button", name="Why?").click()
        expect(page.locator("#answer")).to_contain_text("bait north exit")
        seat.do("Take", item="pass 4")
        seat.until("You have: pass")
        for gate in ("tiger gate", "north exit"):
            seat.do("Open", gate=gate)
            seat.until(f"Done: open {gate}", "#notice")
        seat.until("Success")
        expect(page.locator("body")).to_contain_text("red was to free the tiger")


def test_the_ghost_gets_out_by_a_lure_a_chill_and_a_threat(page):
    with seated(page, "--seed", 1002, "--set", "ghost=true") as seat:
        seat.until("Walk to")
        seat.do("Walk to", target="wolf gate")
        for _ in range(20):
            seat.step()
        seat.order("hitchhiker", "shove [cart] aside", cart="north cart", how="entice")
        seat.until("hitchhiker to you: agreed", "#radio")
        seat.do("Chill", person="scientist")
        seat.until("Done: chill", "#notice")
        seat.order("scientist", "[job] [gate]", job="open", gate="north exit", how="threaten")
        seat.until("scientist to you: agreed", "#radio")
        for who in ("hitchhiker", "scientist"):
            seat.until(f"{who} to you: done", "#radio")
        seat.do("Walk to", target="north exit")
        seat.until("Success")
