"""Fuzzes Pineal's parsers with atheris, which is no dependency of Pineal's. In an environment that has Pineal:

    pip install atheris
    python fuzz/run.py contract agentspeak --seconds 120
    python fuzz/run.py contract --replay FILE...

With no target it takes each of those in targets.py in turn. A finding is an exception that the target may not raise, a
hang, or runaway memory. The run goes on past each, keeps the shortest input for each place in `--out`, and at the end
exits with 1. `--replay` needs no atheris, and shows the traceback.
"""

import argparse
import collections
import importlib
import logging
import os
import random
import re
import signal
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path

os.environ["NUMBA_DISABLE_JIT"] = "1"  # numba cannot compile instrumented bytecode.

HANG = 5  # Seconds of CPU for one input.
LONGEST = 16_384  # Bytes in one input.
SOURCE = Path(__file__).resolve().parents[1] / "src"
TOKEN = re.compile(rb"[\w.]+|\s+|.", re.DOTALL)
VALUE = re.compile(rb'"[^"\n]*"|\[[^][]*\]|\{[^{}]*\}|\([^()]*\)|' + TOKEN.pattern, re.DOTALL)
LINE = re.compile(rb".*\n|.+")
ODD = [
    *b"0 -1 0.5 1e999 1e308 1e-320 nan .inf null true [] {} () \"\" '' _ me \\u0000 \\ud800 &#0; \0".split(),
    *(each.encode() for each in ("9" * 20, "9" * 400, "9" * 5000, "x" * 300, "\u00b2", "\u0663", "\u0130", "\ufeff")),
]


class Hang(BaseException):
    """No `except Exception` can swallow it."""


def hang(*_: object) -> None:
    raise Hang


def mutated(data: bytes, words: list[bytes], rng: random.Random) -> bytes:
    """By whole tokens and lines, since a change to one byte seldom gets past the syntax."""
    parts = rng.choice((TOKEN, TOKEN, VALUE, VALUE, LINE)).findall(data) or [b""]
    start, other = rng.randrange(len(parts)), rng.randrange(len(parts))
    span, chance = slice(start, start + rng.choice((1, 1, 2, 3, 6))), rng.random()
    if chance < 0.55:
        at = rng.choice([n for n, part in enumerate(parts) if part[:1].isalnum() or part.strip()[1:]] or [0])
        parts[at] = rng.choice(rng.choice((words, words, parts, ODD)))
    elif chance < 0.7:
        del parts[span]
    elif chance < 0.85:
        parts[other:other] = parts[span]
    elif chance < 0.95:
        parts.insert(start, rng.choice(words))
    else:
        parts[span] *= rng.choice((2, 60, 400, 1500))
    return b"".join(parts)


def work(name: str, out: Path, seconds: int) -> None:
    """It never returns: libFuzzer ends the process."""
    import atheris

    guides = tuple(f"pineal.{each.replace('/', '.')}" for each in os.environ["FUZZ_GUIDES"].split())
    modules = {".".join(file.relative_to(SOURCE).with_suffix("").parts) for file in SOURCE.rglob("[!_]*.py")}
    guiding = {module for module in modules if module.startswith(guides)}
    with atheris.instrument_imports(include=["pineal"], exclude=list(modules - guiding)):
        for module in sorted(guiding):
            importlib.import_module(module)
    from targets import TARGETS

    target, counts = TARGETS[name], collections.Counter[str]()
    seeds = target.seeds()
    (corpus := out / "corpus").mkdir(exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    words = sorted({word for seed in seeds for word in TOKEN.findall(seed) + VALUE.findall(seed)})
    sound = collections.deque(seeds, maxlen=500)  # What was lately accepted. Most of the corpus is soon refused.

    def attempt(data: bytes) -> None:
        try:
            signal.setitimer(signal.ITIMER_VIRTUAL, HANG)
            target.read(data)
            counts["read"] += 1
            sound.append(data)
        except target.refusals:
            counts["refused"] += 1
        except (Exception, Hang) as error:
            ours = [each for each in traceback.extract_tb(error.__traceback__) if "pineal" in Path(each.filename).parts]
            last = ours[min(3, len(ours) - 1) if isinstance(error, Hang | RecursionError) else -1] if ours else None
            place = f"{Path(last.filename).stem}-{last.lineno}" if last else "harness"
            file = out / f"found-{type(error).__name__}-{place}"
            if not file.exists() or len(data) < file.stat().st_size:
                file.write_bytes(data)
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        if counts.total() % 50 == 0:
            print(f"accepted: {counts['read']}", flush=True)

    def mutate(data: bytes, most: int, seed: int) -> bytes:
        rng = random.Random(seed)
        data = rng.choice((data, rng.choice(sound), rng.choice(sound), rng.choice(seeds)))
        return atheris.Mutate(data, most) if rng.random() < 0.15 else mutated(data, words, rng)[:most]

    signal.signal(signal.SIGVTALRM, hang)
    logging.disable()
    flags = f"-max_total_time={seconds} -max_len={LONGEST} -len_control=0 -timeout=60 -report_slow_units=60".split()
    flags += [
        "-mutate_depth=2",
        "-rss_limit_mb=2048",
        "-print_final_stats=1",
        f"-artifact_prefix={out}/found-",
        str(corpus),
    ]
    atheris.Setup([sys.argv[0], *flags], attempt, custom_mutator=mutate)
    atheris.Fuzz()


def fuzz(name: str, guides: str, out: Path, seconds: int) -> list[Path]:
    """A worker that libFuzzer stops, as for its memory, is followed by another."""
    out.mkdir(parents=True, exist_ok=True)
    for old in out.glob("found-*"):
        old.unlink()
    began, spent, runs, accepted = time.monotonic(), os.times().children_user, 0, 0
    while (left := round(began + seconds - time.monotonic())) > 0:
        command = [sys.executable, __file__, name, "--work", "--out", str(out), "--seconds", str(left)]
        env = os.environ | {"FUZZ_GUIDES": guides, "TMPDIR": str(out)}
        done = subprocess.run(command, env=env, capture_output=True, text=True, errors="replace")
        if not (executed := re.search(r"number_of_executed_units: *(\d+)", done.stderr)):
            sys.exit(f"{name} did not run:\n{done.stderr[-2000:]}")
        runs += int(executed[1])
        accepted += int([0, *re.findall(r"accepted: (\d+)", done.stdout)][-1])
    found = sorted(out.glob("found-*"))
    took = f"{time.monotonic() - began:.0f} s ({os.times().children_user - spent:.0f} of CPU)"
    summary = f"{name}: {took}, {runs:,} inputs, {accepted:,} accepted, {len(found)} findings"
    print(summary, *found, sep="\n  ", flush=True)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("targets", nargs="*", metavar="TARGET")
    parser.add_argument("--seconds", type=int, default=120, help="for each target")
    parser.add_argument("--out", type=Path, default=Path(tempfile.gettempdir(), "pineal-fuzz"))
    parser.add_argument("--replay", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--work", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.work:
        work(options.targets[0], options.out, options.seconds)
    from targets import TARGETS

    if set(names := options.targets or list(TARGETS)) - set(TARGETS) or (options.replay and names[1:]):
        parser.error(f"the targets are {', '.join(TARGETS)}; --replay takes one")
    for file in options.replay or ():
        try:
            TARGETS[names[0]].read(file.read_bytes())
        except TARGETS[names[0]].refusals as error:
            print(f"{file} is refused: {error}")
    if not options.replay:
        sys.exit(any([fuzz(name, TARGETS[name].guides, options.out / name, options.seconds) for name in names]))  # noqa: C419


if __name__ == "__main__":
    main()
