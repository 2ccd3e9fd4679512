import math

import pytest

from pineal import Level


def test_each_character_has_its_ground():
    level = Level.from_text(". #=%")
    assert level.walkable.tolist() == [[True, True, False, False, True]]
    assert level.opaque.tolist() == [[False, False, True, False, True]]
    assert (level.width, level.height, level.scale) == (5, 1, 1)


@pytest.mark.parametrize(
    "text",
    ["#..\n.#.", "\ufeff#..\n.#.", "#..\r\n.#.\r\n", "\n\n    #..\n    .#.\n  \n", "\t#..\n\t.#.", "#..  \n.#. "],
)
def test_the_way_that_text_was_stored_does_not_matter(text):
    assert Level.from_text(text).opaque.tolist() == [[True, False, False], [False, True, False]]


def test_a_whole_row_may_be_drawn_with_spaces():
    assert Level.from_text("  ###\n     \n  # #").walkable.tolist() == [[False] * 3, [True] * 3, [False, True, False]]


def test_a_legend_adds_characters():
    assert Level.from_text("T~", legend={"T": "wall", "~": "fence"}).opaque.tolist() == [[True, False]]


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: Level.from_text("...\n..\n..."), "row 2 of the level has 2 cells, but the longest has 3"),
        (lambda: Level.from_text("...\n\n..."), "row 2 of the level has 0 cells"),
        (lambda: Level.from_text("...\n..T"), "row 2, column 3 of the level is 'T'.*legend="),
        (lambda: Level.from_text(" \n\n"), "the level is empty"),
        (lambda: Level.from_text("T", legend={"T": "tree"}), "use one of floor, wall"),
        (lambda: Level.from_text(".", scale=0), "scale"),
        (lambda: Level.from_text(".", scale=math.nan), "scale"),
        (lambda: Level([1, 1]), "rows and columns"),
        (lambda: Level([[1, 1]], opaque=[[1]]), "opaque has the shape"),
        (lambda: Level([[1, 1]], cost=[[1, 0]]), "cost above 0"),
    ],
)
def test_a_bad_level_is_explained(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_a_level_cannot_be_changed_behind_the_worlds_back():
    with pytest.raises(ValueError, match="read-only"):
        Level.from_text("..").walkable[0, 0] = False


def test_each_cell_has_a_material():
    level = Level([[1, 0]], material=[["", "stone"]])
    assert (level.material[0, 1], (level.material == "stone").tolist()) == ("stone", [[False, True]])
    assert (Level([[1, 0]]).material == "").tolist() == [[True, True]]
