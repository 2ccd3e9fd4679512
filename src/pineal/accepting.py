"""`pineal.accept`: lets minds in other programs join a Python game."""

from collections.abc import Iterable, Mapping
from typing import Self

from pineal.contract.errors import ContractError, suggest
from pineal.contract.values import check_seconds
from pineal.facade import World
from pineal.hosts.remote.door import LOOPBACK, PATIENCE, PORT, Address, Door, Location
from pineal.hosts.remote.relay import Switch
from pineal.mind.mind import Mind


def accept(
    world: World,
    minds: str | Iterable[str] | Mapping[str, str],
    *,
    port: int = PORT,
    bind: str = LOOPBACK,
    token: str | None = None,
    origins: Iterable[str] = (),
    certificate: Location | None = None,
    key: Location | None = None,
    patience: float = PATIENCE,
) -> "Server":
    """Listen for hosts of the named minds until the world closes, and print the address. A dict gives each a token.

    The `token` is by default PINEAL_TOKEN, or else is made up. Pages on loopback and from `origins` may connect. A
    `certificate` turns on TLS. A host has `patience` seconds, on the wall clock, to reply or to reconnect.
    """
    if not isinstance(world, World):
        raise TypeError(f"accept takes a World, not {world!r}")
    world._check_open()
    names = [minds] if isinstance(minds, str) else list(minds) if isinstance(minds, Iterable) else [minds]
    if not names or not all(isinstance(name, str) and name and name.isprintable() for name in names):
        raise ValueError(f'accept takes the names of the outside minds, as in accept(world, "crew"), not {minds!r}')
    tokens = dict(minds) if isinstance(minds, Mapping) else dict.fromkeys(names)
    return Server(world, tokens, Address(port, bind, token, origins, certificate, key, patience))


class Server:
    """What `pineal.accept` returns. `url` and `token` are what a host connects with."""

    def __init__(self, world: World, tokens: Mapping[str, str | None], address: Address) -> None:
        contract, lockstep = world._contract, world._lockstep
        if world._hosting.judge:  # A replay has the minds' requests already.
            self._door, self._switch, self.url, self.token = None, None, "", ""
            self._minds = {name: Mind(contract) for name in tokens}
            return
        self._door = Door(world._model, address, tokens, engine=False, lockstep=lockstep)
        self._switch = Switch(self._door, lockstep=lockstep)
        self._minds = {name: self._switch.mind(contract, name) for name in tokens}
        self.url, self.token = self._door.url, self._door.token
        world._servers.append(self.close)
        self._door.announce(f"a host of {', '.join(tokens)}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def mind(self, name: str) -> Mind:
        """For `world.add(..., mind=)`. Its agents stand idle while it has no host."""
        if name not in self._minds:
            raise ContractError(f"this server has no mind {name!r}; {suggest(name, self._minds)}")
        return self._minds[name]

    def wait(self, timeout: float | None = None) -> None:
        """Until every mind has a host. After `timeout` seconds on the wall clock, it raises TimeoutError."""
        check_seconds(timeout, "timeout", optional=True)
        if self._door and (switch := self._switch):
            if self._door.wait(lambda: switch.hosted >= self._minds.keys(), timeout):
                return
            if not self._door.is_open:
                raise RuntimeError("this server is closed")
            absent = ", ".join(name for name in self._minds if name not in switch.hosted)
            raise TimeoutError(f"no host of {absent} came to {self.url} within {timeout:g} s")

    def close(self) -> None:
        """Say goodbye to the hosts, and stop listening."""
        if self._door:
            self._door.close()
