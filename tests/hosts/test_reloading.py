"""`world.reload`, from real files."""

import importlib.util
import sys
import threading
from types import SimpleNamespace

import pytest
from record.market import Market, Person, Stall, make_contract

import pineal

GUARDS = """
import enum

import pineal
from rules import Stall, contract


class Phase(enum.Enum):
    NEW = 1
    PAID = 2


guards = pineal.Mind(contract)
guards.agree("pay_slowly")


@guards.goal
async def buy(me, stall: Stall):
    await me.once("pay", lambda: me.do("pay_slowly", stall))
    await me.once("work", lambda: me.do("work", 0.5))


@guards.goal(when=True, every=None)
async def shop(me, stall: Stall):
    async with me.claim(stall):
        if me.progress.setdefault("phase", Phase.NEW) is Phase.NEW:
            await buy(me, stall)
            me.progress["phase"] = Phase.PAID
        await me.once("note", lambda: me.do("jot", ["old", me.progress["phase"] is Phase.PAID]))


@guards.goal
async def rest(me):
    await me.sleep(1)
    return "old"
"""
CHANGED = GUARDS.replace('"old"', '"new"')


@pytest.fixture
def game(tmp_path, monkeypatch):
    contract, path = make_contract(), tmp_path / "guards.py"
    monkeypatch.setitem(sys.modules, "rules", SimpleNamespace(contract=contract, Stall=Stall))
    path.write_text(GUARDS)
    spec = importlib.util.spec_from_file_location("guards", path)
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))

    def begin(**options):
        market = Market(contract, **options)
        market.add(Stall("stall"))
        market.add(Person("ann"), module.guards)
        return market

    return SimpleNamespace(begin=begin, module=module, edit=path.write_text, path=path, contract=contract)


def result(market):
    return market["ann"].coins, market["ann"].diary, market.world.claims()


OLD, NEW = ((9, ["worked", [word, True]], {}) for word in ("old", "new"))


@pytest.mark.parametrize("moment", range(14))
def test_reloaded_at_any_step_it_goes_on_with_the_new_code_and_loses_no_time(game, moment):
    market = game.begin().step(moment)
    claims = market.world.claims()
    game.edit(CHANGED)
    assert market.world.reload(game.module.guards) is True
    assert market.world.claims() == claims
    assert result(market.step(16 - moment)) == (NEW if moment < 12 else OLD)


def test_reloaded_at_every_step_by_its_module(game):
    market = game.begin()
    game.edit(CHANGED)
    for _ in range(16):
        assert market.step().world.reload(game.module)
    assert result(market) == NEW


def test_beliefs_and_the_history_of_why_are_kept(game):
    market = game.begin().step(3)
    market["ann"].pos = (50, 0)
    view, why = market.step().world.view("ann"), market.world.why("ann", at=0.25)
    before = view.export()
    market.world.reload(game.module)
    assert (view.export(), view.get("stall").pos) == (before, (3.5, 0.5))
    assert market.world.why("ann", at=0.25) == why


def test_an_order_is_kept_and_the_old_names_still_work(game):
    market = game.begin().step(20)
    deed = market.world.adopt("ann", game.module.rest)
    market.step(5)
    game.edit(CHANGED)
    market.world.reload(game.module.guards)
    market.add(Person("bob", (90, 0)), game.module.guards)
    later = market.world.adopt("bob", game.module.rest)
    market.step(7)
    assert (deed.value, later.done) == ("new", False)
    assert market.step(6) and later.value == "new"


def test_a_request_that_it_has_agreed_to_is_carried_out_once(game):
    market, asker = game.begin().step(20), pineal.Mind(game.contract)

    @asker.goal(when=True, every=None)
    async def ask(me):
        await me.do("jot", await me.request("ann", "pay_slowly", "stall"))

    market.add(Person("bob"), asker)
    for _ in range(12):
        market.step().world.reload(game.module)
    assert (market["ann"].coins, market["bob"].diary) == (8, ["receipt"])


def test_a_sub_goal_may_gain_a_parameter(game):
    market = game.begin().step(9)
    game.edit(CHANGED.replace("buy(me, stall: Stall)", "buy(me, stall: Stall, haggle=False)"))
    market.world.reload(game.module)
    assert result(market.step(7)) == NEW


def test_a_goal_that_has_gone_gives_up_its_action_and_its_claim(game, caplog):
    market = game.begin().step(4)
    game.edit(GUARDS.replace("def shop", "def browse").replace("when=True, ", ""))
    market.world.reload(game.module)
    assert result(market.step(16)) == (10, [], {})
    assert caplog.messages == ["ann gives up the goal shop, which its mind no longer has"]


BROKEN = {
    "SyntaxError": CHANGED + "def (",
    "ZeroDivisionError": CHANGED + "1 / 0",
    "SystemExit": CHANGED + "raise SystemExit",
    "did you mean 'coins'": CHANGED.replace("when=True", "when='me.coin'"),
    "no longer defines the mind guards": CHANGED.replace("guards", "wardens"),
    "makes its own contract": "import pineal\nguards = pineal.Mind(pineal.Contract())",
}


@pytest.mark.parametrize("words", BROKEN)
def test_code_that_fails_to_load_is_logged_each_time_and_the_old_goes_on(game, caplog, words):
    market = game.begin(strict=False).step(4)
    game.edit(BROKEN[words])
    assert [market.world.reload(game.module) for _ in range(2)] == [False, False]
    assert len(caplog.records) == 2
    assert words in caplog.text and "guards.py" in caplog.text
    assert result(market.step(12)) == OLD


def test_a_strict_world_raises_it_and_the_mended_code_then_loads(game):
    market = game.begin().step(4)
    game.path.unlink()
    with pytest.raises(FileNotFoundError):
        market.world.reload(game.module)
    game.edit(CHANGED)
    assert market.step().world.reload(game.module)
    assert result(market.step(11)) == NEW


def test_a_save_gets_the_enums_of_the_code_that_is_running(game):
    market = game.begin(strict=False).step(4)
    game.edit(BROKEN["ZeroDivisionError"])
    market.world.reload(game.module)
    market.world.load(market.world.save())
    assert result(market.step(12)) == OLD


def built(contract, word, work=None):
    mind = pineal.Mind(contract)

    @mind.goal(when=True, every=None)
    async def muse(me):
        tool = me.progress.setdefault("tool", threading.Lock() if word == "old" else None)
        await (me.think(work) if work else me.sleep(0.5))
        await me.do("jot", [word, tool is not None])

    return mind


def test_a_mind_built_by_the_game_takes_over_even_what_is_not_data():
    market = Market(contract := make_contract())
    market.add(Person("ann"), old := built(contract, "old"))
    assert market.step(3).world.reload(old, built(contract, "new"))
    assert market.step(4)["ann"].diary == [["new", True]]


def test_thinking_that_was_under_way_is_done_again_and_the_old_answer_dropped():
    market = Market(contract := make_contract(), lockstep=True)
    market.add(Person("ann"), old := built(contract, "old", int))
    market.step().world.reload(old, built(contract, "new", int))
    assert market.step(5)["ann"].diary == [["new", True]]
    market.world.close()


def test_after_a_reload_a_goal_that_crashed_is_tried_at_once_and_a_new_crash_on_its_line_is_logged(game, caplog):
    market = game.begin(strict=False)
    for typo in ("typo_one", "typo_two"):
        game.edit(GUARDS.replace("await buy(me, stall)", f"await {typo}(me, stall)"))
        market.world.reload(game.module)
        market.step(100)
        assert typo in caplog.text
    game.edit(CHANGED)
    market.world.reload(game.module)
    assert result(market.step(17)) == NEW


def test_agents_that_a_reload_cannot_reach_are_warned_of(game, caplog):
    market = game.begin()
    market.world.reload(game.module)
    assert not caplog.records
    market = game.begin()
    game.module.__spec__.loader.exec_module(game.module)  # As importlib.reload does.
    market.world.reload(game.module)
    assert "some agents keep their old code" in caplog.text


def test_mistakes_are_named():
    market = Market(contract := make_contract())
    mind = built(contract, "old")
    with pytest.raises(pineal.ContractError, match=r"world\.reload\(old, new\)"):
        market.world.reload(mind)
    with pytest.raises(pineal.ContractError, match="another contract"):
        market.world.reload(mind, built(make_contract(), "new"))
    with pytest.raises(TypeError, match="takes a mind, or the module"):
        market.world.reload("guards")
