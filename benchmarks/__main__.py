"""python3 dev.py bench [--quick] [--maps FOLDER] [workload ...]"""

import argparse
import importlib
import os
import platform
import sys
from pathlib import Path

from benchmarks.harness import WrongAnswer

# A workload is a module with a docstring and `run(quick)`, which yields Rows. Add yours here.
WORKLOADS = ("frames", "sight", "waiting", "busy", "mirror", "detail", "paths", "boids", "recording", "page")
WORKLOADS += ("trees", "machines", "goap", "fuzzy", "wire", "anticipation", "chunking", "learning", "teams")
WORKLOADS += ("town", "zoo", "asl", "population", "traffic", "batch", "saves", "colony", "environments")


def main():
    parser = argparse.ArgumentParser(
        prog="dev.py bench", description="Run benchmarks. Leave the machine alone meanwhile."
    )
    parser.add_argument(
        "workloads", nargs="*", metavar="workload", help=f"any of {', '.join(WORKLOADS)}; all by default"
    )
    parser.add_argument("--quick", action="store_true", help="only check the answers, on short runs")
    parser.add_argument(
        "--maps", type=Path, metavar="FOLDER", help="Moving AI maps and scenarios for `paths`, in place of made-up ones"
    )
    options = parser.parse_args()
    if unknown := [name for name in options.workloads if name not in WORKLOADS]:
        parser.error(f"there is no workload {unknown[0]!r}; choose from {', '.join(WORKLOADS)}")
    print(f"Python {platform.python_version()} on {platform.system()} {platform.machine()}, {os.cpu_count()} cores")
    missed = 0
    for name in options.workloads or WORKLOADS:
        workload = importlib.import_module(f"benchmarks.{name}")
        print(f"\n{name}: {workload.__doc__.splitlines()[0]}", flush=True)
        try:
            for row in workload.run(options.quick, *[options.maps] * (name == "paths")):
                print(f"  {row.what if options.quick else row}", flush=True)
                missed += row.met is False
        except WrongAnswer as error:
            sys.exit(f"{name} gave a wrong answer: {error}")
    print("\nEvery answer was right." + ("" if options.quick else f" Targets missed: {missed}."))


if __name__ == "__main__":
    main()
