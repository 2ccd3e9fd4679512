"""A dog that fetches whatever it knows of. Workers import this module, frozen or not."""

from dataclasses import dataclass

import pineal


@dataclass
class Dog:
    id: str
    pos: tuple[float, float]


@dataclass
class Bone:
    id: str
    pos: tuple[float, float]
    found: bool = False


contract = pineal.Contract()
contract.expose(Dog, sight=6, speed=4)
contract.expose(Bone, "found")


@contract.action(gives="bone.found", reach=1, takes=0.5)
def dig(me: Dog, bone: Bone) -> None:
    bone.found = True


dog = pineal.Mind(contract)


@dog.goal("dig up {bone}", when="not bone.found")
async def fetch(me: pineal.Agent, bone: Bone) -> None:
    await me.do(dig, bone)
