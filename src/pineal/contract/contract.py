"""The public way to declare a contract."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Self, TypeVar, overload

from pineal.contract.accessors import Getter
from pineal.contract.binding import Code, bound, check_handlers
from pineal.contract.channels import Channel
from pineal.contract.conditions import Source
from pineal.contract.declare import (
    TERMS,
    Names,
    Walls,
    action_of,
    check_action,
    declare_channel,
    listed,
    opened,
    with_term,
)
from pineal.contract.drafts import KindDraft
from pineal.contract.errors import ContractError
from pineal.contract.files.nodes import Node
from pineal.contract.kinds import HeldSubscription, Property
from pineal.contract.model import Model
from pineal.contract.ontology import KindRef, check_attribute
from pineal.contract.trails import with_trails
from pineal.contract.types import ENTITY, ValueType
from pineal.contract.values import check_seconds
from pineal.space.regions import Region

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
Kinds = KindRef | Iterable[KindRef]


class Contract:
    """What can be perceived, done and said. It is all that a game and its minds share.

    Each declaration is checked at once against those before it, and one that fails changes nothing.
    """

    def __init__(self) -> None:
        self._model = Model()
        self._frozen = False

    def copy(self) -> "Contract":
        """A contract that can be changed again. Minds written for this one fit the copy."""
        other = Contract()
        other._model = self._model
        return other

    @classmethod
    def load(cls, path: str | os.PathLike[str], /, *code: Any) -> Self:
        """Read a .yaml, .json or .xml file. Classes and handlers are looked up by name in `code`.

        That is any modules, objects, dicts, classes and functions, or none. An action that lacks the handler
        that it needs is a mistake only when a world takes the contract.
        """
        from pineal.contract.files import formats

        return cls._read(formats.read(path), *code)

    @classmethod
    def _read(cls, root: Node, *code: Any) -> Self:
        from pineal.contract.files import loading

        loading.fill(contract := cls(), root, Code(code))
        return contract

    def save(self, path: str | os.PathLike[str], /) -> None:
        """Write a .yaml, .json or .xml file that `load` reads as this contract. Classes and handlers go by name.

        Any other function in it is named in a ContractError, and the file is left as it was.
        """
        from pineal.contract.files import saving

        saving.save(self._model, path)

    def bind(self, code: T, /, *more: Any) -> T:
        """Give handlers to the actions of a file, by name. It takes what `load` does, and serves as a decorator."""
        self._become(bound(self._model, Code((code, *more)), strict=True))
        return code

    def _change(self, **changes: Any) -> None:
        self._become(replace(self._model, **changes))

    def _become(self, model: Model) -> None:
        if self._frozen and model != self._model:
            raise ContractError(
                "a world has taken this contract, so it is frozen; declare everything before making the "
                "world, or change a contract.copy()"
            )
        self._model = model

    def expose(
        self,
        cls: KindRef,
        /,
        *props: str,
        static: Names | bool = (),
        private: Names = (),
        hidden: Names = (),
        on_request: Names | bool = (),
        sight: Source | None = None,
        cone: Source | None = None,
        voice: Source | None = None,
        speed: Source | None = None,
        radius: Source | None = None,
        blocks: Source | None = None,
        damps: Source | None = None,
        loudness: Source | None = None,
        trail: Source | None = None,
        sensed_by: Names | None = None,
        id: Getter | None = None,
        pos: Getter | None = None,
        get: Mapping[str, Getter] | None = None,
        move: Callable[[Any, Any], object] | None = None,
        base: KindRef | None = None,
        inside: Getter | None = None,
        holds: Getter | None = None,
        shows: Source | None = None,
        exits: Getter | None = None,
        placeless: bool = False,
        known_to: Source | None = None,
        commands: Source | None = None,
        claims: bool = False,
    ) -> None:
        """Let minds perceive objects of a class: their `pos`, and the attributes named.

        `static` attributes are read once; `private` ones are perceived by their owner alone; `hidden` ones by
        nobody, though `needs` may read them; `on_request` ones by subscribers. For `static` and `on_request`,
        True means the whole class. `sight`, `voice` (lengths), `cone` (degrees) and `speed` (per second)
        equip its bodies. Walkers keep their `radius` from walls and from each other; 0 lets them pass through.
        While `blocks` is true, its cell stops walking and sight, and `damps` a sound by that length. Its own sound
        carries as far as its `loudness`, and its scent lasts for `trail` seconds. A later call adds to the first.

        `id`, `pos` and each property in `get` may come from a dotted path or a function. `move(object, place)`
        takes each step of a walk in Pineal's stead. A class given by name inherits from its `base`.

        `inside` says what a thing is in, or `holds` what is in it; contents are hidden unless `shows` is true.
        A class with `exits` is a room. Whoever fits `known_to` perceives it from anywhere, and an agent acts and
        perceives through each body that fits its `commands`. With `claims`, minds perceive its `claimed_by`.
        """
        draft = KindDraft.entity(self._model.ontology, cls)
        if base is not None:
            draft.extend(base)
        draft.source("id", id)
        draft.properties(props, get, static, private, hidden, on_request)
        if claims:
            draft.show_claims()
        draft.placing(pos, inside, known_to)
        draft.holding(holds, shows, exits)
        draft.moving(move)
        if sight is not None:
            draft.sense("sight", sight, cone, True, None)
        elif cone is not None:
            raise ContractError(f"{draft.kind.name} has a cone but no sight; give sight= a range")
        draft.change(
            voice=draft.amount(voice, "voice"),
            speed=draft.amount(speed, "speed"),
            radius=draft.amount(radius, "radius"),
            blocks=None if blocks is None else draft.formula(blocks, "blocks"),
            damps=draft.amount(damps, "damps"),
            loudness=draft.amount(loudness, "loudness"),
            trail=draft.amount(trail, "trail"),
            commands=None if commands is None else draft.formula(commands, "commands", it=ENTITY),
            sensed_by=None if sensed_by is None else listed(sensed_by),
            placeless=bool(placeless) or None,
        )
        self._change(ontology=draft.done() if trail is None else with_trails(draft.done()))

    def event(
        self,
        cls: KindRef,
        /,
        *props: str,
        sensed_by: Names = "sight",
        on_request: bool = False,
        lasts: float = 10.0,
        loudness: Source | None = None,
        pos: Getter | None = None,
        get: Mapping[str, Getter] | None = None,
        inside: Getter | None = None,
        known_to: Source | None = None,
    ) -> None:
        """Declare something that happens at a place, for `World.emit`.

        Whoever perceives one holds a belief about it for `lasts` seconds, as if it were an entity. `loudness`,
        `pos`, `get`, `inside` and `known_to` are as in `expose`.
        """
        check_seconds(lasts, "lasts")
        draft = KindDraft.new(self._model.ontology, cls)
        draft.properties(props, get, (), (), (), on_request)
        draft.placing(pos, inside, known_to)
        draft.change(loudness=draft.amount(loudness, "loudness"))
        self._change(ontology=draft.done(sensed_by=listed(sensed_by), lasts=lasts))

    def sense(
        self,
        cls: KindRef,
        name: str,
        /,
        *,
        range: Source,
        cone: Source | None = None,
        walls: Walls = True,
        when: Source | None = None,
    ) -> None:
        """Give a class a sense, or replace its "sight". `when` is a condition on `me` and `it`.

        Walls stop it, or do not, or it goes "around" them as sound does. The sense "smell" picks up trails.
        """
        draft = KindDraft.existing(self._model.ontology, cls)
        draft.sense(name, range, cone, walls, when)
        self._change(ontology=draft.done())

    def derive(
        self, cls: KindRef, name: str, formula: Source, /, *, private: bool = False, on_request: bool = False
    ) -> None:
        """Add a property that the world works out: `derive(Door, "open", "me.angle > 30")`.

        The formula may read attributes that are not exposed, and they stay hidden.
        """
        check_attribute(None, name)
        draft = KindDraft.existing(self._model.ontology, cls)
        parsed = draft.formula(formula, name)
        if name in ("id", "pos") or name in draft.kind.properties:
            raise ContractError(f"{draft.kind.name} already has {name!r}; give the derived property another name")
        draft.put(Property(name, parsed.type, "private" if private else "public", False, on_request, parsed))
        self._change(ontology=draft.done())

    def region(self, name: str, shape: Sequence[Any], /) -> None:
        """Name a box `(left, top, right, bottom)` or a polygon. Call again to add to the same region.

        Every entity then has the property `region`: the smallest one that it stands in, or None.
        """
        self._change(ontology=self._model.ontology.with_region(Region.of(name, shape)))

    def time_words(
        self, *, a_while: float | None = None, long_ago: float | None = None, stale: float | None = None
    ) -> None:
        """Set the ages, in seconds, at which news stops being "just now", is "long ago", and is stale."""
        given = {"a_while": a_while, "long_ago": long_ago, "stale": stale}
        for word, seconds in given.items():
            check_seconds(seconds, word, optional=True)
        words = replace(self._model.words, **{word: s for word, s in given.items() if s is not None})
        if words.a_while > words.long_ago:
            raise ContractError(f"a_while ({words.a_while:g} s) must not exceed long_ago ({words.long_ago:g} s)")
        self._change(words=words)

    def subscribe(self, who: Kinds, to: Kinds, /, *props: str, when: Source = True) -> None:
        """Hold `who` subscribed to `to`, or to the named properties of it, while `when` (of `me`, `it`) holds."""
        ontology = self._model.ontology
        observers, observed = ontology.kind_names(who), ontology.kind_names(to)
        for name in props:
            ontology.property_type(observed, name)
        names = {"me": ValueType("entity", observers), "it": ValueType("entity", observed)}
        condition = ontology.parse(when, names, f"the subscription to {' and '.join(observed)}", hidden=True)
        held = HeldSubscription(observers, observed, props, condition)
        self._change(subscriptions=(*self._model.subscriptions, held))

    @overload
    def action(self, decorated: F, /) -> F: ...

    @overload
    def action(
        self,
        /,
        *,
        name: str | None = None,
        by: Kinds | None = None,
        needs: Source | None = None,
        gives: Source | None = None,
        reach: Source | None = None,
        takes: Source | None = None,
        joint: bool = False,
        free: bool = False,
        interruptible: bool = True,
        subscribes: KindRef | Mapping[KindRef, float] | None = None,
        handler: bool = True,
    ) -> Callable[[F], F]: ...

    def action(
        self,
        decorated: Callable[..., Any] | None = None,
        /,
        *,
        name: str | None = None,
        by: Kinds | None = None,
        needs: Source | None = None,
        gives: Source | None = None,
        reach: Source | None = None,
        takes: Source | None = None,
        joint: bool = False,
        free: bool = False,
        interruptible: bool = True,
        subscribes: KindRef | Mapping[KindRef, float] | None = None,
        handler: bool = True,
    ) -> Any:
        """Declare the decorated function as an action's handler. It is called with the game's own objects.

        The class of `me`, or `by`, says who may do it. The body first walks to within `reach` of the first
        entity or point among the parameters, then spends `takes` seconds. A `joint` action needs a mate's
        consent; a `free` one runs beside another. `subscribes={Class: seconds}` opens a subscription.
        One that is not `interruptible` runs to its end once the walk is over. An action named "goto" replaces
        the built-in walking. With `handler=False` the function is never called: Pineal itself makes `gives` true.
        """

        def declare(function: F) -> F:
            called = name or getattr(function, "__name__", "<lambda>")
            if not callable(function) or called == "<lambda>":
                raise ContractError("decorate a named function, or pass name=: @contract.action(name='open')")
            ontology = self._model.ontology
            action = action_of(ontology, function, called, by)
            for key, source in zip(TERMS, (needs, gives, reach, takes), strict=True):
                action = action if source is None else with_term(ontology, action, key, source)
            opens = opened(ontology, called, subscribes)
            action = replace(action, joint=joint, free=free, interruptible=interruptible, subscribes=opens)
            if not handler:
                action = replace(action, handler=None, wants=False, declared_by=function)
            check_action(ontology, action)
            self._become(self._model.with_action(action))
            return function

        return declare if decorated is None else declare(decorated)

    def channel(
        self,
        name: str,
        /,
        *,
        range: Source | None = None,
        walls: Walls | None = None,
        delay: float | None = None,
        loss: float | None = None,
        overhear: bool | None = None,
        receipt: bool | None = None,
        by: Kinds | None = None,
        needs: Source | None = None,
        says: Names | None = None,
        content: Source | None = None,
    ) -> None:
        """Declare a channel, or change the given parts of one. "voice" is there from the start.

        A new channel reaches everywhere, at once, and only those addressed. `by` and `needs` say who can
        speak and hear on it, `says` which ways of speaking, such as tell or ask, it carries, and `content` what
        may be told. With `receipt`, the speaker learns who heard. `walls` is as in `sense`.
        """
        given = {"range": range, "walls": walls, "delay": delay, "loss": loss, "overhear": overhear}
        given_too = {"receipt": receipt, "by": by, "needs": needs, "says": says, "content": content}
        changes = {key: value for key, value in (given | given_too).items() if value is not None}
        channel = declare_channel(self._model.ontology, self._model.channels.get(name, Channel(name)), changes)
        self._change(channels={**self._model.channels, name: channel})


def model_of(contract: Contract, *, freeze: bool = False) -> Model:
    if not isinstance(contract, Contract):
        raise TypeError(f"the first argument must be a pineal.Contract(), not {contract!r}")
    if freeze:
        contract._model.check()
        check_handlers(contract._model)
        contract._frozen = True
    return contract._model
