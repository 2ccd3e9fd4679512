"""The keys that each part of a contract's file may have."""

KEY, VERSION = "contract", 1

AMOUNTS = ("voice", "speed", "radius", "damps", "loudness", "trail")
RULES = ("blocks", "shows", "known_to", "commands")
PATHS = ("id", "pos", "inside", "holds", "exits")

TOP = (
    KEY,
    "$schema",
    "about",
    "types",
    "classes",
    "events",
    "regions",
    "subscriptions",
    "actions",
    "channels",
    "time_words",
)
_SHARED = ("about", "base", "properties", "sensed_by", "on_request")
CLASS = (*_SHARED, "static", "sight", "cone", "senses", *AMOUNTS, *RULES, *PATHS, "placeless", "claims")
EVENT = (*_SHARED, "lasts", "loudness", "known_to", "pos", "inside")
PROPERTY = ("about", "type", "from", "derive", "static", "private", "hidden", "on_request")
SENSE = ("range", "cone", "walls", "when")
SUBSCRIPTION = ("who", "to", "properties", "when")
PARAMETER = ("type", "default")
ACTION = (
    "about",
    "by",
    "parameters",
    "needs",
    "gives",
    "reach",
    "takes",
    "joint",
    "free",
    "interruptible",
    "subscribes",
    "handler",
)
CHANNEL = ("range", "walls", "delay", "loss", "overhear", "receipt", "by", "needs", "says", "content")
TIME_WORDS = ("a_while", "long_ago", "stale")
