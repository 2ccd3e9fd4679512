"""The communication model: the ways that speech can travel."""

from dataclasses import dataclass, field

from pineal.contract.conditions import Expression
from pineal.contract.errors import Origin

VOICE = "voice"
SPEECH_ACTS = ("tell", "ask", "request", "propose", "subscribe", "bids", "vote")


@dataclass(frozen=True)
class Channel:
    name: str
    range: Expression | None = None  # None is no limit, except on "voice", where it is the speaker's `voice`.
    walls: bool = False  # Whether walls and blockers stop it.
    around: bool = False  # Its range is measured round walls, and through shut doors. `walls` is then False.
    delay: float = 0.0
    loss: float = 0.0  # The chance that one listener misses one message.
    overhear: bool = False
    receipt: bool = False  # Whether the speaker learns who heard.
    by: tuple[str, ...] = ()  # The classes that can speak and hear on it. Empty allows all.
    needs: Expression | None = None  # Of `me`, for speaker and listener alike.
    says: tuple[str, ...] = SPEECH_ACTS
    content: Expression | None = None  # Of `me` and `content`, for what is told.
    origin: Origin | None = field(default=None, compare=False)

    @property
    def has_range(self) -> bool:
        return self.range is not None or self.name == VOICE
