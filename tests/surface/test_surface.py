import pytest
from surface import pin, reference
from surface.reading import INTERNAL, MADE_BY_PINEAL, Surface

HOW = "If that is meant, run `python3 dev.py api`."


@pytest.fixture(scope="module")
def surface():
    return Surface()


@pytest.fixture(scope="module")
def pinned():
    return pin.FILE.read_text(encoding="utf-8").splitlines()


def test_all_that_was_offered_is_still_offered(surface, pinned):
    assert pin.broken(pinned, pin.lines(surface)) == []


def test_nothing_becomes_public_by_accident(surface, pinned):
    assert sorted(set(pin.lines(surface)) - set(pinned)) == [], HOW


def test_the_reference_is_that_of_the_source(surface):
    assert reference.FILE.read_text(encoding="utf-8").splitlines() == reference.text(surface).splitlines(), HOW


def test_every_public_class_and_function_says_what_it_is(surface):
    items = [item for items in (*surface.modules.values(), surface.returned.values()) for item in items]
    named = [(item.name, item) for item in items if item.call is not None or item.members]
    named += [(f"{item.name}.{each.name}", each) for item in items for each in item.members if each.call is not None]
    assert [name for name, item in named if not item.text] == []


def test_the_exceptions_name_classes_that_exist(surface):
    names = {item.name for items in (*surface.modules.values(), surface.returned.values()) for item in items}
    assert (MADE_BY_PINEAL | INTERNAL.keys()) - names == set()


@pytest.mark.parametrize(
    ("old", "new", "breaks"),
    [
        ("f(a, b=1)", "f(a, b=1, c=2, *, d=3)", False),
        ("f(a, *, b=1, c=2)", "f(a=0, c=2, *, b=1)", False),
        ("f(a, /, **names)", "f(a, b=1, /, **names)", False),
        ("f(a, b=1)", "f(a, b=2)", True),
        ("f(a, b=1)", "f(a, c=1)", True),
        ("f(a, b=1)", "f(a, *, b=1)", True),
        ("f(a, b=1)", "f(a, b)", True),
        ("f(a, b)", "f(b, a)", True),
        ("f(a)", "f(a, /)", True),
        ("f(a)", "f(a, *, b)", True),
        ("f(a)", "f(a) awaited", True),
        ("f(a)", "g(a)", True),
        ("f(a)", "f", True),
        ("f(*rest)", "f()", True),
        ("f(*rest)", "f(a=1, *rest)", True),
        ("f(**names)", "f()", True),
        ("f(**names)", "f(*, near=1, **names)", True),
        ("$ pineal run --host=inline", "$ pineal run --host=process", True),
    ],
)
def test_what_counts_as_a_break(old, new, breaks):
    assert pin.broken([old], [new]) == [old] * breaks
