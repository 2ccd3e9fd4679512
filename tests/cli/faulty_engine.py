"""An engine for the swap that keeps the protocol, but for the one fault that its argument names."""

import base64
import contextlib
import json
import os
import sys

from peers import CAST, LEVEL
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

FAULT = sys.argv[1]


def game():
    """Yields each step, and is sent its answer."""
    tools, burning = {"ann": "hose", "bob": "axe"}, True
    cast = [each | {"params": "x" * 2000} for each in CAST] if FAULT in ("large", "unsplit") else CAST
    answer = yield {"level": LEVEL, "added": cast}
    while burning:
        changed = []
        for action in answer["actions"]:
            if action["action"] == "swap":
                tools = {"ann": tools["bob"], "bob": tools["ann"]}
                changed += [{"id": id, "values": {"tool": tool}} for id, tool in tools.items()]
            elif action["action"] == "chop":
                changed.append({"id": "door", "values": {"opn" if FAULT == "misspelt" else "open": True}})
            else:
                changed.append({"id": "fire", "values": {"burning": (burning := False)}})
        answer = yield {"changed": changed, "endings": [{"id": each["id"], "ok": True} for each in answer["actions"]]}


class Engine:
    def __init__(self):
        self.hello = {"type": "hello", "version": 2 if FAULT == "version" else 1, "role": "engine", "session": "s" * 16}
        self.hello |= {"token": os.environ["PINEAL_TOKEN"], "actions": ["chop", "spray", "swap"]}
        self.game, self.seq = game(), 1
        self.latest = {"type": "step", "seq": 1, "dt": 0.25, **next(self.game)}

    def send(self, frame):
        if len(data := json.dumps(frame).encode()) <= 1024 or FAULT == "unsplit":
            self.socket.send(data)
            return
        for at in range(0, len(data), 600):
            self.send(
                {"type": "part", "data": base64.b64encode(data[at : at + 600]).decode(), "last": at + 600 >= len(data)}
            )

    def converse(self):
        self.send(self.hello)
        joined = b""
        while True:
            frame = json.loads(self.socket.recv(None if FAULT == "patient" else 3))
            if frame["type"] == "part":
                joined += base64.b64decode(frame["data"])
                if not frame["last"]:
                    continue
                frame, joined = json.loads(joined), b""
            self.take(frame)

    def take(self, frame):
        kind = frame["type"]
        if kind == "welcome":
            self.hello["resume"] = FAULT != "forgetful"
            self.send(self.latest)
        elif kind == "ping" and FAULT != "deaf":
            self.send({"type": "pong"})
        elif kind == "stepped" and (frame["seq"] == self.seq or (FAULT == "repeats" and frame["actions"])):
            self.seq += 1
            try:
                self.latest = {"type": "step", "seq": self.seq, "dt": 0.25, **self.game.send(frame)}
            except StopIteration:
                self.latest = sys.exit() if FAULT == "rude" else {"type": "bye"}
            self.send(self.latest)
            if FAULT == "hasty":
                self.send(self.latest | {"seq": self.seq + 1})
        elif kind == "bye" or (kind == "error" and FAULT != "stubborn") or (kind == "later" and FAULT == "strict"):
            sys.exit()


engine = Engine()
while True:
    with (
        contextlib.suppress(ConnectionClosed, TimeoutError),
        connect(os.environ["PINEAL_URL"], proxy=None, close_timeout=0.1) as engine.socket,
    ):
        engine.converse()
