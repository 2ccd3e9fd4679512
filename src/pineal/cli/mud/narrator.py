"""Words what the player hears, and how its actions end."""

import shutil
import sys
import textwrap

from msgspec.structs import asdict

from pineal.cli.view import printable
from pineal.contract.channels import VOICE
from pineal.contract.values import EntityId
from pineal.inspector.console import is_question
from pineal.protocol import acl
from pineal.protocol.acl import Message
from pineal.protocol.happenings import speech


class Narrator:
    """It is told of things in mid-step, and holds them until `flush`, since a listener must not raise."""

    def __init__(self, player: EntityId) -> None:
        self._player = player
        self._lines: list[str] = []
        self.has_arrived = False

    def tell(self, *lines: str) -> None:
        self._lines += lines

    def flush(self) -> None:
        lines, self._lines = self._lines, []
        for line in map(printable, lines):
            if sys.stdout.isatty():
                line = textwrap.fill(line, shutil.get_terminal_size().columns - 1, subsequent_indent="  ")
            print(line, flush=True)

    def noticed(self, text: str) -> None:
        self.tell(text)

    def arrived(self) -> None:
        self.has_arrived = True

    def spoken(self, message: Message) -> None:
        failure = acl.failure_in(message)
        called_off = message.performative == "cancel" or (failure and failure.code == "cancelled")
        if (message.protocol, message.performative) == ("propose", "inform"):  # The action's own ending has said so.
            return
        if failure and failure.code == "timeout" and not message.overheard:
            self.tell(f"{message.sender} does not answer.")
        elif not (message.repeat or called_off or (message.overheard and not acl.is_free(message))):
            self.tell(self._quoted(message))

    def put(self, message: Message) -> None:
        ways = "answer VALUE, yes or no" if is_question(message) else "yes or no"
        self.tell(f"{self._quoted(message)}  [{ways}]")

    def _quoted(self, message: Message) -> str:
        listeners = ", ".join("you" if id == self._player else str(id) for id in message.receivers or ())
        speaker = "You say" if message.sender == self._player else f"{message.sender} says"
        to, by = f" to {listeners}" * bool(listeners), f" ({message.channel})" * (message.channel != VOICE)
        return f"{speaker}{to}{by}: {speech(asdict(message), spoken=True)}"
