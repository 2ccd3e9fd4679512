"""Three tanks that talk, at capture the flag against the same three with their radio cut."""

from benchmarks.matches import decided, results


def run(quick):
    yield decided("wins", results(1 if quick else 100, "talks", "silent", mode="flags", length=30 if quick else 0))
