"""A designer's topics, and model-labelled lines to hold the matcher to."""

from pathlib import Path

ACTS = {
    "rob": ["let's rob the bank", "we break into the bank tonight", "I will take the gold from the bank"],
    "kill": ["let's kill the dragon", "I am going to hunt the dragon"],
    "burn": ["we will burn the granary"],
    "buy": ["I want to buy steel"],
    "sell": ["I need to sell my armour"],
}
THINGS = {
    "bank": ["vault", "counting house"],
    "dragon": ["wyrm", "drake"],
    "granary": ["grain store", "barn"],
    "smith": ["blacksmith"],
    "steel": ["iron"],
    "armour": ["armor", "breastplate", "plate mail"],
}


def labelled(name):
    """Each line, with the set of its acts and targets."""
    rows = Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines()
    pairs = (row.split("\t") for row in rows if row and not row.startswith("#"))
    return [(text, {tuple(each.split()) for each in label.split(",") if each != "-"}) for label, text in pairs]


def score(topics, name):
    """Precision, recall, and the lines that it got wrong."""
    right, found, meant, wrong = 0, 0, 0, []
    for text, label in labelled(name):
        said = {(fact.act, fact.target) for fact in topics.understand(text)}
        right, found, meant = right + len(said & label), found + len(said), meant + len(label)
        wrong += [(text, said)] * (said != label)
    return right / found, right / meant, wrong
