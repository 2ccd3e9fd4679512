"""Joins Evennia's `say` to the voice channel, in both directions."""

from collections.abc import Callable, Mapping
from typing import Any

import evennia
from django.conf import settings

from pineal.contract.channels import VOICE
from pineal.contract.values import EntityId
from pineal.facade import World
from pineal.protocol.happenings import Happening
from pineal.world.deeds import Deed


class Audible:
    """A mixin for a typeclass, which lets minds hear what it says. It goes before Evennia's own base class."""

    def at_say(self: Any, message: str, *args: Any, **kwargs: Any) -> None:
        """Evennia's hook. It passes all but whispers on to the voice channel."""
        super().at_say(message, *args, **kwargs)  # type: ignore[misc]
        if (voices := self.ndb.pineal) and not kwargs.get("whisper"):
            voices.relay(self, message)


class Voices:
    def __init__(self, world: World, step: Callable[[float], None]) -> None:
        self._world, self._step = world, step
        self._relayed: list[tuple[EntityId, str, Deed]] = []  # Players have seen these already.
        self._speaking: Any = None  # Minds have heard this one already.
        world.listen(self._voice)

    def relay(self, speaker: Any, message: str) -> None:
        """Let minds hear what has been said in the game."""
        world = self._world
        if speaker is self._speaking or (body := world._simulation.mirror.holding(speaker)) is None:
            return
        words = str(evennia.ansi.strip_ansi(str(message)))
        self._relayed.append((body.id, words, world.say(body.id, words)))
        if not world._busy:
            self._step(0)  # By the next tick, the speaker might be in another room.

    def tidy(self) -> None:
        """A player has read what was said on its screen. Left unread here too, that would fill its inbox."""
        self._relayed = [each for each in self._relayed if not each[2].done]
        for seat in list(self._world._simulation.seats):
            view = self._world.view(seat.id)
            view.messages(overheard=True)

    def _voice(self, happening: Happening) -> None:
        data = happening.data
        if happening.kind != "said" or (data["channel"], data["protocol"]) != (VOICE, "tell") or data["repeat"]:
            return
        content = data["content"]
        for each in self._relayed:
            if each[:2] == (happening.who, content):
                self._relayed.remove(each)
                return
        words = content.get("words") if isinstance(content, Mapping) else content
        if isinstance(words, str) and (body := self._world._simulation.mirror.find(happening.who)):
            self._say(body.obj, as_text(words))

    def _say(self, speaker: Any, text: str) -> None:
        """These are the hooks that the command `say` calls. No command line is ever made of the words."""
        self._speaking = speaker
        try:
            if text and (text := speaker.at_pre_say(text)):
                speaker.at_say(text, msg_self=True)
        except Exception:  # A listener that raises is detached, which would strike every mind dumb.
            evennia.logger.log_trace()
        finally:
            self._speaking = None


def as_text(words: str) -> str:
    """One line in which Evennia finds no markup and no inline function."""
    line = " ".join("".join(char if char.isprintable() else " " for char in words).split())
    # Evennia's own escape, a doubled bar, is undone before it looks for links, and a link runs a command when clicked.
    line = line.replace("|", "\N{BROKEN BAR}")
    return line.replace("$", r"\$") if settings.FUNCPARSER_PARSE_OUTGOING_MESSAGES_ENABLED else line
