"""The public settings of a Ray cluster."""

import os
from pathlib import Path

from pineal.hosts.process.settings import Process


class Ray(Process):
    """Workers on a Ray cluster, for `World(host=...)` or `batch(engine=...)`.

    It joins the cluster at `address`, or the one that this program has joined, or the one in `RAY_ADDRESS`. Failing
    those it starts a local one, on loopback. `send` is a folder to copy to each node: the one that holds the game's
    code. The rest is as for `Process`, except that `workers` goes by the cluster's cores.
    """

    def __init__(
        self,
        workers: int | None = None,
        *,
        address: str | None = None,
        send: str | os.PathLike[str] | None = None,
        stale_after: float | None = 2.0,
        patience: float | None = 5.0,
    ) -> None:
        super().__init__(workers, stale_after=stale_after, patience=patience)
        if address is not None and not (isinstance(address, str) and address.strip()):
            raise ValueError(f'address is that of a cluster\'s head, such as "10.0.0.1:6379", not {address!r}')
        if send is not None and not Path(send).is_dir():
            raise ValueError(f"only a folder can be sent to a cluster, and {os.fspath(send)!r} is not one")
        self.address, self.send = address, None if send is None else Path(send).resolve()
