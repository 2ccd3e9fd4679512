"""How much of its past an agent can account for."""

import pytest

import pineal


def test_a_mind_keeps_only_so_many_decisions():
    contract = pineal.Contract()
    contract.expose("Bell", placeless=True)
    mind = pineal.Mind(contract, decisions=2)

    @mind.goal("count", when=True)
    async def count(me):
        for number in range(9):
            me.note(f"number {number}")
            await me.sleep(1)

    with pineal.World(contract, strict=True) as world:
        world.add("bell", mind, kind="Bell")
        for _ in range(5):
            world.step(1)
        assert "number 3" in str(world.why("bell", at=4))
        with pytest.raises(ValueError, match="at most 2 decisions"):
            world.why("bell", at=3)
    with pytest.raises(ValueError, match="decisions is how many"):
        pineal.Mind(contract, decisions=0)
