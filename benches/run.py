"""Runs each workload in fresh processes, ours and the peer's in turn. `make bench` builds them and starts this."""

import argparse
import os
import re
import subprocess
import sys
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

OURS = [str(BUILT / "workloads")]
CLIFFS = [str(BUILT / "cliffs")]
CRATES = [str(BUILT / "release" / "prefabric-peers")]
USD = [sys.executable, str(ROOT / "benches" / "usd.py")]

# `edit` writes the files that the loads read.
PEERS = {"crowd": CRATES, "small": CRATES, "edit": USD, "load": USD, "gltf": CRATES}
WORKLOADS = [*PEERS, "load_text", "threads", "lookup", "frame", "reinstance", "reinstance_written"]
WORKLOADS += ["load_stall", "reimport_stall"]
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
    for scale, runs, samples in [(1, RUNS, results.ours), (LARGE_SCALE, FEW_RUNS, results.large)]:
        run(CRATES, "write_gltf", scale)
        for workload in WORKLOADS:
            print(f"{workload} at scale {scale}", file=sys.stderr)
            for _ in range(runs):
                measure(OURS, workload, scale, samples)
                if scale == 1 and workload in PEERS:
                    measure(PEERS[workload], workload, scale, results.peer)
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
