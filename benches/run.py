"""Runs each workload in fresh processes, ours and the peer's in turn. `make bench` builds them and starts this."""

import argparse
import os
import re
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import chart
from results import LARGE_SCALE, Results, Samples

ROOT = Path(__file__).resolve().parent.parent
BUILT = ROOT / "target" / "bench"
SCRATCH = BUILT / "scratch"
DOC = ROOT / "docs" / "performance.md"
DOC_START, DOC_END = "<!-- results -->\n", "<!-- end of results -->\n"

RUNS = 11
# For the large scale and the cliffs, whose runs are long.
FEW_RUNS = 3
# At the large scale, a workload that has taken this long is not run again.
LONG_SECONDS = 10

OURS = [str(BUILT / "workloads")]
FRAMES = [str(BUILT / "frames")]
SAVES = [str(BUILT / "saves")]
CLIFFS = [str(BUILT / "cliffs")]
CRATES = [str(BUILT / "release" / "prefabric-peers")]
ENTT = [str(BUILT / "entt")]
FIRST_RELEASE = [str(BUILT / "saves-first-release")]
USD = [sys.executable, str(ROOT / "benches" / "usd.py")]


@dataclass(frozen=True)
class Workload:
    name: str
    ours: list[str]
    peer: list[str] | None = None
    # The peer's name for it, if that is another.
    peer_name: str = ""
    has_entt: bool = False


WORKLOADS = [
    Workload("crowd", OURS, CRATES),
    Workload("small", OURS, CRATES, has_entt=True),
    Workload("bullets", FRAMES, CRATES, has_entt=True),
    Workload("flat", FRAMES, FRAMES, peer_name="loop"),
    *(Workload(name, FRAMES, CRATES) for name in ["mixed", "tree", "frame"]),
    Workload("own", SAVES, FIRST_RELEASE),
    Workload("save_game", SAVES, FIRST_RELEASE),
    Workload("snapshot", FRAMES),
    # `edit` writes the files that the loads read.
    Workload("edit", OURS, USD),
    Workload("load", OURS, USD),
    Workload("gltf", OURS, CRATES),
    *(Workload(name, OURS) for name in ["load_text", "threads", "lookup", "views", "reinstance"]),
    *(Workload(name, OURS) for name in ["reinstance_written", "load_stall", "reimport_stall"]),
]
CLIFF_WORKLOADS = ["siblings", "chain", "overrides", "big_prefab", "prefabs", "churn", "events"]


def run(program: list[str], workload: str, scale: int) -> str:
    command = [*program, workload, str(scale)]
    done = subprocess.run(command, cwd=SCRATCH, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(command)} failed with status {done.returncode}")
    return done.stdout


def measure(program: list[str], workload: str, scale: int, samples: Samples) -> None:
    for line in run(program, workload, scale).splitlines():
        row, figure = line.split()
        samples[row].append(float(figure))


def measure_all() -> Results:
    results = Results()
    for scale, runs, ours, peer in [
        (1, RUNS, results.ours, results.peer),
        (LARGE_SCALE, FEW_RUNS, results.large, results.peer_large),
    ]:
        run(CRATES, "write_gltf", scale)
        run(SAVES, "write_own", scale)
        for one in WORKLOADS:
            print(f"{one.name} at scale {scale}", file=sys.stderr)
            started = time.monotonic()
            for _ in range(runs):
                measure(one.ours, one.name, scale, ours)
                if one.peer:
                    measure(one.peer, one.peer_name or one.name, scale, peer)
                if one.has_entt and scale == 1:
                    measure(ENTT, one.name, scale, results.entt)
                if scale == LARGE_SCALE and time.monotonic() - started > LONG_SECONDS:
                    break
    for workload in CLIFF_WORKLOADS:
        print(workload, file=sys.stderr)
        for _ in range(FEW_RUNS):
            measure(CLIFFS, workload, 1, results.ours)
        measure(CLIFFS, workload, LARGE_SCALE, results.large)
    return results


def describe_machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    setting = Path("/sys/kernel/mm/transparent_hugepage/enabled")
    huge_pages = "on" if setting.exists() and "[never]" not in setting.read_text() else "off"
    processor = model[1] if model else os.uname().machine
    return f"Measured on {os.cpu_count()} cores of {processor}, under Linux with huge pages {huge_pages}.\n"


def update_doc(section: str, picture: str) -> None:
    before, rest = DOC.read_text(encoding="utf-8").split(DOC_START)
    _, after = rest.split(DOC_END)
    DOC.write_text(before + DOC_START + section + DOC_END + after, encoding="utf-8")
    DOC.with_suffix(".svg").write_text(picture, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--update-doc", action="store_true", help="put the tables and the chart into the manual")
    options = parser.parse_args()
    SCRATCH.mkdir(exist_ok=True)
    results = measure_all()
    section = f"{describe_machine()}\n{results.markdown()}\n"
    picture = chart.draw(results)
    print(section, end="")
    (ROOT / "target" / "bench.json").write_text(results.json(), encoding="utf-8")
    (ROOT / "target" / "bench.svg").write_text(picture, encoding="utf-8")
    if options.update_doc:
        update_doc(section, picture)


if __name__ == "__main__":
    main()
