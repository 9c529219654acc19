"""The measured figures, as Markdown tables and as JSON."""

import json
import statistics
from collections import defaultdict
from dataclasses import dataclass, field

from rows import ALONE, CLIFFS, FRAME, WITH_PEER, Row

OBJECTS = 100_000
LARGE_SCALE = 10
# How much the cost of one object may grow at the large scale.
MOST_GROWTH = 1.5
TIMES = "\N{MULTIPLICATION SIGN}"

# The rows whose peer has no other way to do the work than that of another row.
PEER_ROWS = {"churn_batch": "churn_small"}

Samples = defaultdict[str, list[float]]


def rounded(figure: float) -> str:
    """About three significant digits."""
    decimals = sum(figure < bound for bound in (100, 10, 1))
    return f"{figure:,.{decimals}f}"


def marked(text: str, met: bool) -> str:
    return text if met else f"{text} **missed**"


def table(head: list[str], lines: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(cells)} |\n" for cells in [head, ["---"] * len(head), *lines])


@dataclass
class Results:
    ours: Samples = field(default_factory=lambda: defaultdict(list))
    peer: Samples = field(default_factory=lambda: defaultdict(list))
    large: Samples = field(default_factory=lambda: defaultdict(list))
    peer_large: Samples = field(default_factory=lambda: defaultdict(list))
    entt: Samples = field(default_factory=lambda: defaultdict(list))

    def our_figure(self, row: Row) -> float:
        return statistics.median(self.ours[row.name])

    def peer_figure(self, row: Row) -> float:
        return statistics.median(self.peer[PEER_ROWS.get(row.name, row.name)])

    def ratio(self, row: Row) -> float:
        return self.peer_figure(row) / self.our_figure(row)

    def growth(self, row: Row) -> float:
        """The cost of one object at the large scale, against that at the usual one."""
        return statistics.median(self.large[row.name]) / self.our_figure(row) / (LARGE_SCALE if row.unit == "ms" else 1)

    def peer_growth(self, row: Row) -> float:
        large = statistics.median(self.peer_large[PEER_ROWS.get(row.name, row.name)])
        return large / self.peer_figure(row) / (LARGE_SCALE if row.unit == "ms" else 1)

    def target(self, row: Row) -> str:
        if row.times_faster:
            return marked(f"{row.times_faster}{TIMES}", self.ratio(row) >= row.times_faster)
        if row.at_most:
            return marked(f"{row.at_most} {row.unit}", self.our_figure(row) <= row.at_most)
        if row.tenth_of:
            allowed = statistics.median(self.ours[row.tenth_of]) / 10
            return marked(f"a tenth of `{row.tenth_of}`", self.our_figure(row) <= allowed)
        if row.under_spawns:
            spawns = self.our_figure(row) * 1e6 / (statistics.median(self.ours["spawn_cold"]) * OBJECTS)
            return marked(f"{rounded(spawns)} cold spawns, of {row.under_spawns} allowed", spawns < row.under_spawns)
        return ""

    def line(self, row: Row, *middle: str) -> list[str]:
        growth = f"{self.growth(row):.1f}{TIMES}"
        if row.peer:
            # Both sides outgrow the processor's caches, so the peer's growth is allowed on top.
            allowed = MOST_GROWTH * max(1, self.peer_growth(row))
            growth = marked(f"{growth} ({self.peer_growth(row):.1f}{TIMES})", self.growth(row) <= allowed)
        else:
            growth = marked(growth, self.growth(row) <= MOST_GROWTH)
        return [f"`{row.name}`", row.work, f"{rounded(self.our_figure(row))} {row.unit}", *middle, growth]

    def beside_peer(self, row: Row) -> list[str]:
        peer = f"{row.peer}: {rounded(self.peer_figure(row))} {row.unit}"
        if row.name in self.entt:
            peer += f"; EnTT: {rounded(statistics.median(self.entt[row.name]))} {row.unit}"
        return self.line(row, peer, f"{rounded(self.ratio(row))}{TIMES}", self.target(row))

    def markdown(self) -> str:
        head = ["Row", "Work", "prefabric"]
        beside_peer = [*head, "Peer", "Ratio", "Target", "Growth (peer's)"]
        parts = [
            "A game's frame:\n",
            table(beside_peer, [self.beside_peer(row) for row in FRAME]),
            "Prefabs and files:\n",
            table(beside_peer, [self.beside_peer(row) for row in WITH_PEER]),
            "These have no peer:\n",
            table([*head, "Target", "Growth"], [self.line(row, self.target(row)) for row in ALONE]),
            "These look for cliffs, so each time is for one operation:\n",
            table([*head, "Growth"], [self.line(row) for row in CLIFFS]),
        ]
        return "\n".join(parts)

    def json(self) -> str:
        entries = {
            row.name: {
                "ours": self.our_figure(row),
                "peer": self.peer_figure(row) if row.peer else None,
                "unit": row.unit,
                "growth": self.growth(row),
                "peer_growth": self.peer_growth(row) if row.peer else None,
                "entt": statistics.median(self.entt[row.name]) if row.name in self.entt else None,
            }
            for row in FRAME + WITH_PEER + ALONE + CLIFFS
        }
        return json.dumps(entries, indent=2) + "\n"
