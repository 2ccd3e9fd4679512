"""The plainest peers that there can be, on a WebSocket library that the server does not use."""

import collections
import contextlib
import itertools
import json
import secrets
import threading

import msgspec
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect
from wiring import TOKEN

from pineal.games.swap.game import HOUSE

CAST = [
    {"id": "door", "class": "Door", "values": {"pos": [6.5, 2.5], "open": False}},
    {"id": "fire", "class": "Fire", "values": {"pos": [9.5, 1.5], "burning": True}},
    {
        "id": "ann",
        "class": "Firefighter",
        "values": {"pos": [1.5, 0.5], "role": "opener", "tool": "hose"},
        "mind": "crew",
    },
    {
        "id": "bob",
        "class": "Firefighter",
        "values": {"pos": [1.5, 4.5], "role": "sprayer", "tool": "axe"},
        "mind": "crew",
        "knows": ["fire"],
    },
]
LEVEL = {"rows": HOUSE.split()}


class Peer:
    """It says hello at once. `greeting` is the server's first frame."""

    def __init__(self, url, role, *, pack=False, options=None, **hello):
        self.url, self.pack, self.options = url, pack, options or {}
        self.hello = {
            "type": "hello",
            "version": 1,
            "role": role,
            "token": TOKEN,
            "session": secrets.token_hex(8),
            **hello,
        }
        self.seq, self.sent, self.received, self.parts_received = 0, [], [], 0
        self.connect()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.socket.close()

    def connect(self, **changes):
        self.socket = connect(self.url, proxy=None, max_size=None, close_timeout=1, **self.options).__enter__()
        self.send(self.hello | changes)
        self.greeting = self.receive()
        return self.greeting

    def send(self, frame):
        self.sent.append(frame)
        self.socket.send(msgspec.msgpack.encode(frame) if self.pack else json.dumps(frame))

    def send_in_parts(self, frame, size=700):
        codec = msgspec.msgpack if self.pack else msgspec.json
        data = codec.encode(frame)
        for at in range(0, len(data), size):
            self.socket.send(
                codec.encode({"type": "part", "data": data[at : at + size], "last": at + size >= len(data)})
            )

    def receive(self, timeout=120):
        """The next frame that is not a ping."""
        self.received.append(frame := self._receive(timeout))
        return frame

    def _receive(self, timeout):
        decode, joined = msgspec.msgpack.decode if self.pack else json.loads, b""
        while True:
            frame = decode(self.socket.recv(timeout))
            if frame["type"] == "ping":
                self.send({"type": "pong"})
            elif frame["type"] != "part":
                return frame
            else:
                self.parts_received += 1
                joined += msgspec.convert(frame["data"], bytes)
                if frame["last"]:
                    return decode(joined)

    def bye(self):
        self.send({"type": "bye"})
        assert self.receive() == {"type": "bye"}


class Engine(Peer):
    def __init__(self, url, actions=("chop", "spray", "swap"), **options):
        super().__init__(url, "engine", actions=list(actions), **options)

    def step(self, dt=0.1, **parts):
        self.seq += 1
        self.send({"type": "step", "seq": self.seq, "dt": dt, **parts})
        answer = self.receive()
        assert (answer["type"], answer.get("seq")) == ("stepped", self.seq), answer
        return answer

    def order(self, kind, **fields):
        """Give one, and step until it has a result."""
        answer = self.step(orders=[{"type": kind, "id": "o", **fields}])
        return self.until(lambda stepped: stepped["results"], answer)["results"][0]

    def until(self, test, answer=None, steps=600):
        for _ in range(steps):
            if answer and test(answer):
                return answer
            answer = self.step()
        raise AssertionError(f"it never came about; the last answer was {answer}")

    def play_swap(self, cast=CAST, steps=600):
        """Be the game until the fire is out. Returns the names of the actions that it carried out."""
        values, done = {each["id"]: dict(each["values"]) for each in cast}, []
        answer = self.step(level=LEVEL, added=cast)
        for _ in range(steps):
            assert answer["problems"] == []
            changed = []
            for action in answer["actions"]:
                (target,), me = action["args"].values(), action["agent"]
                tools = [(me, {"tool": values[target].get("tool")}), (target, {"tool": values[me]["tool"]})]
                effects = {"chop": [(target, {"open": True})], "spray": [(target, {"burning": False})], "swap": tools}
                for id, new in effects[action["action"]]:
                    values[id] |= new
                    changed.append({"id": id, "values": new})
                done.append(action["action"])
            answer = self.step(changed=changed, endings=[{"id": each["id"], "ok": True} for each in answer["actions"]])
            if not values["fire"]["burning"]:
                break
        return done


class Host(Peer):
    """It keeps all that it has been told."""

    def __init__(self, url, minds=("crew",), **options):
        self.beliefs, self.endings, self.messages, self.news = {}, {}, [], []
        self._ids, self._waiting = itertools.count(1), collections.deque()
        super().__init__(url, "minds", minds=list(minds), **options)

    def ask(self, agent, kind, **fields):
        """The request goes with the next reply, which another thread may be making."""
        self._waiting.append({"type": kind, "id": (id := next(self._ids)), "agent": agent, **fields})
        return id

    def take(self):
        """Read the next frame, and if it is news, note what it says."""
        if (news := self.receive())["type"] == "news":
            self.news.append(news)
            self.seq = news["seq"]
            for agent in news["left"]:
                del self.beliefs[agent]
            for belief in news["beliefs"]:
                known = self.beliefs.setdefault(belief["agent"], {}).setdefault(belief["id"], {})
                known |= belief["values"] | {"status": belief["status"]}
            for ending in news["endings"]:
                assert ending["id"] not in self.endings
                self.endings[ending["id"]] = ending
            self.messages += news["messages"]
        return news

    def reply(self):
        requests = [self._waiting.popleft() for _ in range(len(self._waiting))]
        self.send({"type": "reply", "seq": self.seq, "requests": requests})

    def asked(self, action):
        requests = [each for frame in self.sent for each in frame.get("requests", [])]
        return any(request.get("action") == action for request in requests)

    @contextlib.contextmanager
    def following(self, decide=lambda: None):
        """Answer all news from a thread, so that a game in lock-step can be stepped."""

        def follow():
            with contextlib.suppress(ConnectionClosed):
                while self.take()["type"] == "news":
                    decide()
                    self.reply()

        (thread := threading.Thread(target=follow, daemon=True)).start()
        try:
            yield self
        finally:
            self.socket.close()
            thread.join(30)
