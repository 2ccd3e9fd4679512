"""Draws a level as Pineal understands it, for a designer to check."""

import colorsys
import functools
import unicodedata
from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from pineal.space.formats.contents import LevelObject, Point
from pineal.space.level import Level

Colour = tuple[int, ...]
Box = tuple[float, float, float, float]

_PAPER, _INK = (255, 255, 255), (25, 25, 25)
_GROUND: dict[str, Colour] = {
    "floor": (243, 241, 235),
    "wall": (58, 60, 68),
    "fence": (104, 156, 214),
    "cover": (122, 184, 110),
}
_DEAR, _CHEAP = (226, 140, 50), (190, 236, 232)
_SIDE, _LARGEST_CELL, _MARGIN, _KEY = 1200, 48, 34, 200  # Pixels.
_MOST_KEYED, _MOST_LABELS = 12, 400


def _hue(index: int, saturation: float = 0.85, value: float = 0.75) -> Colour:
    return tuple(round(255 * part) for part in colorsys.hsv_to_rgb((0.98 + index * 0.382) % 1, saturation, value))


def _printable(text: str) -> str:
    """Pillow's own font has no accents."""
    letters = unicodedata.normalize("NFKD", " ".join(text.split()))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))[:28]


def picture(level: Level) -> Image.Image:
    return _Picture(level).image


class _Picture:
    def __init__(self, level: Level) -> None:
        self._level, self._font = level, ImageFont.load_default(13)
        longest = max(level.width, level.height)
        self._stride = -(-longest // 4096)  # Cells to a pixel, for a level that is very long and thin.
        self._cell = max(min(_SIDE // longest, _LARGEST_CELL), 1) / self._stride
        self._key: list[tuple[str, Colour, str]] = []
        self._labels: list[Box] = []
        ground = self._ground()
        self._frame = _MARGIN, _MARGIN, _MARGIN + ground.width, _MARGIN + ground.height
        objects = level.objects()
        kinds = {kind: _hue(index) for index, kind in enumerate(dict.fromkeys(each.kind for each in objects))}
        self._key += [(kind or "no class", colour, "object") for kind, colour in kinds.items()][:_MOST_KEYED]
        height = max(ground.height, 20 * len(self._key)) + 2 * _MARGIN
        self.image = Image.new("RGB", (ground.width + 2 * _MARGIN + _KEY, height), _PAPER)
        self.image.paste(ground, (_MARGIN, _MARGIN))
        self._pen = ImageDraw.Draw(self.image, "RGBA")
        self._text = functools.partial(self._pen.text, font=self._font, fill=_INK)
        self._grid()
        regions = level.regions
        for index, region in enumerate(regions.values()):
            for corners in region.polygons:
                self._pen.polygon(list(map(self._pixel, corners)), (*_hue(index + 3, 0.7, 0.95), 38))
        outlined = {corners for region in regions.values() for corners in region.polygons}
        for each in objects:
            self._object(each, kinds[each.kind], is_region=tuple(each.points) in outlined)
        for each in sorted(objects[:_MOST_LABELS], key=lambda each: each.size[0] * each.size[1]):
            self._label(each, kinds[each.kind], is_region=tuple(each.points) in outlined)
        self._margins()

    def _pixel(self, point: Point) -> Point:
        """Kept near the picture, as Pillow's time grows with the length of a line."""
        x, y = (min(max(_MARGIN + part * self._cell, -8000), 12000) for part in point)
        return x, y

    def _ground(self) -> Image.Image:
        level, step = self._level, self._stride
        walkable, opaque = level.walkable[::step, ::step], level.opaque[::step, ::step]
        cost, material = level.cost[::step, ::step], level.material[::step, ::step]
        pixels = np.zeros((*walkable.shape, 3), dtype=np.float32)
        masks = walkable & ~opaque, ~walkable & opaque, ~walkable & ~opaque, walkable & opaque
        for (name, colour), mask in zip(_GROUND.items(), masks, strict=True):
            pixels[mask] = colour
            self._key += [(name, colour, "ground")] * bool(mask.any())
        for tint, mask in ((_DEAR, walkable & (cost > 1)), (_CHEAP, walkable & (cost < 1))):
            if mask.any():
                strength = np.abs(np.log(cost[mask]))
                pixels[mask] += (tint - pixels[mask]) * (0.25 + 0.75 * strength / strength.max())[:, None]
                self._key.append((f"cost {cost[mask][strength.argmax()]:g}", tint, "ground"))
        side = max(int(self._cell), 1)
        image = pixels.astype(np.uint8).repeat(side, axis=0).repeat(side, axis=1)
        # A material is a spot in the corner of its cell, where there is room for one.
        for index, name in enumerate(sorted(set(material.ravel().tolist()) - {""})[:_MOST_KEYED] if side >= 6 else ()):
            spot = np.zeros((side, side), dtype=bool)
            spot[2 : 2 + side // 4 + 1, 2 : 2 + side // 4 + 1] = True
            image[np.kron(material == name, spot).astype(bool)] = colour = _hue(index + 1, 0.55, 0.9)
            self._key.append((name, colour, "material"))
        return Image.fromarray(image)

    def _grid(self) -> None:
        left, top, right, bottom = self._frame
        if self._cell >= 8:
            for x in range(left, right, int(self._cell)):
                self._pen.line([(x, top), (x, bottom)], (128, 128, 128, 50))
            for y in range(top, bottom, int(self._cell)):
                self._pen.line([(left, y), (right, y)], (128, 128, 128, 50))

    def _object(self, thing: LevelObject, colour: Colour, *, is_region: bool) -> None:
        points, pen = list(map(self._pixel, thing.points)), self._pen
        if len(points) > 1:
            pen.line(points if thing.shape == "polyline" else [*points, points[0]], colour, 1 if is_region else 2)
        dots = points if thing.shape == "polyline" else [] if is_region else [self._pixel(thing.pos)]
        for index, (x, y) in enumerate(dots):
            radius = 3 if index else 5
            pen.ellipse((x - radius, y - radius, x + radius, y + radius), colour, _PAPER)

    def _label(self, thing: LevelObject, colour: Colour, *, is_region: bool) -> None:
        """In the first place that is clear of other labels, if there is one."""
        if text := _printable(thing.name or thing.kind):
            width = self._pen.textlength(text, self._font)
            for x, y in self._places(thing, width, is_region=is_region):
                box = x - 2, y, x + width + 2, y + 15
                if not any(box[0] < r and a < box[2] and box[1] < b and t < box[3] for a, t, r, b in self._labels):
                    self._labels.append(box)
                    self._pen.rectangle(box, (*_PAPER, 215))
                    self._text((x, y), text, fill=colour)
                    return

    def _places(self, thing: LevelObject, width: float, *, is_region: bool) -> Iterator[Point]:
        x, y = self._pixel(thing.points[0] if thing.shape == "polyline" else thing.pos)
        below = [(-width / 2, down) for down in ((-8, -26, 10, -44, 28) if is_region else (7, -23))]
        for dx, dy in (*below, (9, -8), (-width - 9, -8)):
            yield max(x + dx, _MARGIN + 2), y + dy

    def _margins(self) -> None:
        (left, top, right, bottom), pen, (width, height) = self._frame, self._pen, self.image.size
        for box in ((0, 0, width, top - 1), (0, 0, left - 1, height), (0, bottom + 18, width, height)):
            pen.rectangle(box, _PAPER)
        pen.rectangle((right + _MARGIN - 6, 0, width, height), _PAPER)
        pen.rectangle((left - 1, top - 1, right, bottom), outline=_INK)
        step = next(n * 10**power for power in range(9) for n in (1, 2, 5) if n * 10**power * self._cell >= 44)
        for cell in range(0, self._level.width, step):
            self._text((left + cell * self._cell + 2, top - 17), str(cell))
        for cell in range(0, self._level.height, step):
            self._text((left - 4 - pen.textlength(str(cell), self._font), top + cell * self._cell), str(cell))
        for row, (name, colour, sort) in enumerate(self._key):
            x, y = right + _MARGIN, top + 20 * row
            inset = {"ground": 0, "object": 2, "material": 3}[sort]
            swatch = x + inset, y + inset, x + 14 - inset, y + 14 - inset
            (pen.ellipse if sort == "object" else pen.rectangle)(swatch, colour, _INK if sort == "ground" else None)
            self._text((x + 22, y), _printable(name))
