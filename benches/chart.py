"""An SVG bar chart of how many times faster than its peer each row is."""

import math
from html import escape

from results import TIMES, Results, rounded
from rows import FRAME, WITH_PEER

WIDTH = 720
LEFT = 190
RIGHT = 60
TOP = 44
ROW_HEIGHT = 28
TICKS = (0.2, 0.5, 1, 2, 5, 10, 20, 50, 100, 200)
INK, GRID, MET, MISSED = "#222", "#ddd", "#2b7bba", "#d9822b"


def x_of(ratio: float) -> float:
    """The scale is logarithmic. A bar that would leave it is cut, and its label has the true figure."""
    within = min(max(ratio, TICKS[0]), TICKS[-1])
    return LEFT + (WIDTH - LEFT - RIGHT) * math.log(within / TICKS[0]) / math.log(TICKS[-1] / TICKS[0])


def text(x: float, y: float, words: str, anchor: str = "start") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{INK}">{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, fill: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height:.0f}" fill="{fill}"/>'


def draw(results: Results) -> str:
    rows = [row for row in FRAME + WITH_PEER if row.times_faster]
    bottom = TOP + len(rows) * ROW_HEIGHT
    height = bottom + 30
    shapes = [box(0, 0, WIDTH, height, "#fff"), text(12, 24, "Times faster than the peer. A black mark is the target.")]
    for tick in TICKS:
        shapes += [
            box(x_of(tick), TOP, 1, bottom - TOP, GRID),
            text(x_of(tick), bottom + 18, f"{tick}{TIMES}", "middle"),
        ]
    for index, row in enumerate(rows):
        y, ratio = TOP + index * ROW_HEIGHT, results.ratio(row)
        start, end = sorted((x_of(1), x_of(ratio)))
        shapes += [
            text(LEFT - 10, y + 18, f"{row.name} ({row.peer})", "end"),
            box(start, y + 6, end - start, 16, MET if ratio >= row.times_faster else MISSED),
            box(x_of(row.times_faster) - 1, y + 3, 2, 22, INK),
            text(max(end, x_of(row.times_faster)) + 6, y + 18, f"{rounded(ratio)}{TIMES}"),
        ]
    size = f'width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
    start_tag = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([start_tag, *shapes, "</svg>\n"])
