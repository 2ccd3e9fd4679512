"""The tipping problem beside pyfuzzylite, in a batch and singly. Both must be within 0.01 of the converged value."""

from statistics import median

import numpy as np

from benchmarks.harness import at_most, check, timed
from benchmarks.peers import NoPython, Peer, Skipped
from pineal.brains import fuzzy

# As in scikit-fuzzy's docs: triangles, min and max, and the centroid.
RATINGS = {"poor": (0, 0, 5), "average": (0, 5, 10), "good": (5, 10, 10)}
TIPS = {"low": (0, 0, 13), "medium": (0, 13, 25), "high": (13, 25, 25)}
RULES = [
    "if quality is poor or service is poor then tip is low",
    "if service is average then tip is medium",
    "if service is good or quality is good then tip is high",
]
WITHIN = 0.01
CASES, SINGLES = 10_000, 200
BATCHES = (1000, 2500, CASES)  # Each side takes the size that suits it best.


def their_side(ratings, tips, rules, cases):
    import fuzzylite as fl
    import numpy as np

    def terms(corners):
        return [fl.Triangle(name, *map(float, each)) for name, each in corners.items()]

    quality, service = (
        fl.InputVariable(name, minimum=0, maximum=10, terms=terms(ratings)) for name in ("quality", "service")
    )
    tip = fl.OutputVariable(
        "tip", minimum=0, maximum=25, aggregation=fl.Maximum(), defuzzifier=fl.Centroid(), terms=terms(tips)
    )
    block = fl.RuleBlock(
        conjunction=fl.Minimum(),
        disjunction=fl.Maximum(),
        implication=fl.Minimum(),
        activation=fl.General(),
        rules=[fl.Rule.create(rule) for rule in rules],
    )
    engine = fl.Engine("tipping", input_variables=[quality, service], output_variables=[tip], rule_blocks=[block])
    qualities, services = np.array(cases)

    def infer(food, waiting):
        quality.value, service.value = food, waiting
        engine.process()
        return tip.value

    def batch(size):
        return np.concatenate(
            [infer(qualities[k : k + size], services[k : k + size]) for k in range(0, len(qualities), size)]
        )

    return {
        "resolve": lambda resolution: setattr(tip.defuzzifier, "resolution", resolution),
        "batch": batch,
        "singly": lambda count: [infer(*case) for case in zip(cases[0][:count], cases[1][:count], strict=True)],
    }


def our_side(cases):
    system = fuzzy.System("tipping")
    for name in ("quality", "service"):
        system.input(name, (0, 10), {term: fuzzy.triangle(*corners) for term, corners in RATINGS.items()})
    system.output("tip", (0, 25), {term: fuzzy.triangle(*corners) for term, corners in TIPS.items()})
    system.rules(*RULES)
    (qualities, services), pairs = cases, cases.T.tolist()

    def batch(size):
        parts = (slice(k, k + size) for k in range(0, CASES, size))
        return np.concatenate([system.infer(quality=qualities[part], service=services[part])["tip"] for part in parts])

    def singly(count):
        return [system.infer(quality=food, service=waiting)["tip"] for food, waiting in pairs[:count]]

    return {"batch": batch, "singly": singly}


def converged(cases):
    """On a grid so fine that its error is under 0.0001."""

    def degree(x, start, peak, end):
        return np.interp(x, [start - 1e-9, peak, end + 1e-9], [0, 1, 0])

    xs = (np.arange(5000) + 0.5) / 200
    tips = np.array([degree(xs, *corners) for corners in TIPS.values()])
    poor, average, good = (degree(cases, *corners) for corners in RATINGS.values())
    strengths = np.column_stack([poor.max(axis=0), average[1], good.max(axis=0)])
    shapes = (np.minimum(tips, each[:, None]).max(axis=0) for each in strengths)
    return np.array([shape @ xs / shape.sum() for shape in shapes])


def error(answers, truth):
    answers = np.ravel(answers)
    return abs(answers - truth[: len(answers)]).max()


def beside(peer, ours, truth, rounds):
    # Its time grows with its resolution, 1,000 by default, so it is given the least that is accurate enough.
    for resolution in range(10, 1001):
        peer.timed("resolve", resolution)
        if error(peer.timed("batch", CASES)[1], truth) <= WITHIN:
            break

    def turns(name, size):
        times = []
        for _ in range(rounds):
            both = timed(lambda: ours[name](size)), peer.timed(name, size)
            for side, (_, answers) in zip(("Pineal", "pyfuzzylite"), both, strict=True):
                check(error(answers, truth) <= WITHIN, f"{side}, {name}, is off by {error(answers, truth):.3g}")
            times.append([took for took, _ in both])
        return [1000 * median(each) for each in zip(*times, strict=True)]

    more = {"unit": "µs", "against": f"pyfuzzylite at resolution {resolution}"}
    best = np.min([turns("batch", size) for size in BATCHES], axis=0)
    yield at_most(1 / 15, "Tipping, a case in a batch", *(best / CASES).tolist(), **more)
    yield at_most(1 / 50, "Tipping, one case", *(took / SINGLES for took in turns("singly", SINGLES)), **more)


def run(quick):
    cases = np.random.default_rng(1).uniform(0, 10, (2, CASES))
    cases[:, 0] = 6.5, 9.8
    truth = converged(cases)
    check(abs(truth[0] - 19.858) < 0.001, f"the grid gives {truth[0]} at quality 6.5 and service 9.8")
    try:
        # It needs numpy 1, which has no build for a later Python.
        with Peer(["pyfuzzylite==8.0.6"], their_side, RATINGS, TIPS, RULES, cases, newest=(3, 12)) as peer:
            yield from beside(peer, our_side(cases), truth, 2 if quick else 30)
    except NoPython as why:
        yield Skipped("Tipping", why)
