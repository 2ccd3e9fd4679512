"""Talk in rooms. The square, the inn and the bank are in a row, and the cellar is off by itself."""

import pytest
from support import example, run

import pineal
from pineal.society import Fact, Society

gossip = example("22_gossip")


def plot(words, room, seconds=30, save_at=None, **options):
    with pineal.World(gossip.contract, strict=True, lockstep=True, **options) as world:
        bank, pat = gossip.populate(world, room)
        world.step(0.1)
        world.say(pat, words)
        if save_at:
            run(world, save_at)
            world.load(world.save())
        run(world, seconds)
        return bank.guards, bank.warned_by


@pytest.mark.parametrize(("host", "save_at"), [("inline", None), ("inline", 0.3), ("inline", 5), ("process", 5)])
def test_a_plot_in_the_square_reaches_the_bank_by_word_of_mouth(host, save_at):
    assert plot("lets rbo the vault tonite", "square", save_at=save_at, host=host) == (4, ("pat", "beggar", "porter"))


@pytest.mark.parametrize(
    ("words", "room"), [("let's rob the bank", "cellar"), ("I would never rob the bank", "square")]
)
def test_unheard_or_denied_it_changes_nothing(words, room):
    assert plot(words, room) == (2, ())


def listener():
    mind, got = pineal.Mind(gossip.contract), []
    society = Society(mind, gossip.topics)

    @society.on("rob", least=0.5, background=True)
    async def heed(me, rumour):
        got.append((me.id, rumour.fact.who, rumour.chain))
        await me.sleep(1)

    @mind.goal(when=True)
    async def listen(me):
        while True:
            got.append((await me.receive()).content)

    return mind, society, got


def test_words_still_reach_plans_and_a_forged_chain_ends_with_its_teller():
    mind, _, got = listener()
    report = {"rumour": 1, "fact": ["bob", "rob", "bank", None, None], "chain": ["mayor"], "confidence": 1, "time": 9e9}
    with pineal.World(gossip.contract, strict=True) as world:
        room = world.add(gossip.Room("room"))
        ann, _, pat = (
            world.add(gossip.Person(id, room), each) for id, each in (("ann", mind), ("eve", mind), ("pat", None))
        )
        for content in (
            report,
            report | {"confidence": 7},
            report | {"fact": ["x", "rob"], "confidence": 0.1},
            "we rob the bank",
        ):
            world.say(pat, content, to=ann)
            run(world, 0.2)
        run(world, 2)
    assert got.count("we rob the bank") == 1
    assert [each for each in got if isinstance(each, dict)] == [report | {"confidence": 7}]
    heeded = [each for each in got if isinstance(each, tuple)]
    assert sorted(heeded) == [
        (id, *rest) for id in ("ann", "eve") for rest in (("bob", ("mayor", "pat")), ("pat", ("pat",)))
    ]


def test_a_character_has_its_own_temper_and_its_outlook_is_saved():
    mind, verdicts = pineal.Mind(gossip.contract), {}
    society = Society(mind)

    @mind.goal(when=True)
    async def ponder(me):
        if not me.time > 1:
            society.outlook(me).note("pat", "bribe")
            society.outlook(me).witness(Fact(me, "sleep"))
        outlook = society.outlook(me)
        verdicts[me.id] = bool(outlook.would("pat")), [each.fact.who for each in outlook.rumours()]

    with pineal.World(gossip.contract, strict=True) as world:
        room = world.add(gossip.Room("room"))
        world.add(gossip.Person("ann", room), mind)
        world.add(gossip.Person("eve", room), mind, params={"outlook": {"venality": 0}})
        run(world, 0.5)
        world.load(world.save())
        verdicts.clear()
        run(world, 2)
    assert verdicts == {"ann": (True, ["ann"]), "eve": (False, ["eve"])}


def test_one_that_waits_for_news_costs_nothing_and_a_handler_that_fails_spoils_no_other():
    mind, got = pineal.Mind(gossip.contract), []

    @Society(mind, gossip.topics).on("rob")
    async def heed(me, rumour):
        got.append(rumour.fact.when)
        await me.do("goto", "nowhere")

    with pineal.World(gossip.contract) as world:
        room = world.add(gossip.Room("room"))
        world.add(gossip.Person("ann", room), mind)
        pat = world.add(gossip.Person("pat", room))
        run(world, 0.5)
        world.say(pat, "We rob the bank tonight. Then we rob the bank tomorrow.")
        run(world, 10)
        thought = world.stats.costliest
        assert dict(thought)["ann"] > 0
        run(world, 5)
        assert (got, world.stats.costliest) == (["tonight", "tomorrow"], thought)


@pytest.mark.parametrize("seed", range(4))
def test_a_confirmed_rumour_gets_through_a_lossy_channel_and_to_no_plan(seed):
    (contract := gossip.contract.copy()).channel("voice", loss=0.5)
    mind, society, got = listener()

    @mind.goal(priority=1)
    async def warn(me):
        await society.tell(me, "eve", Fact("pat", "rob"), confirm=True)

    with pineal.World(contract, strict=True, seed=seed) as world:
        room = world.add(gossip.Room("room"))
        ann, _ = (world.add(gossip.Person(id, room), mind) for id in ("ann", "eve"))
        run(world, 0.2)
        world.adopt(ann, warn)
        run(world, 9)
    assert got == [("eve", "pat", ("ann",))]
