"""Turns measurements into a Markdown table and an SVG chart."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from statistics import median

from race import Command, Measured
from row import Goal, Row, Side

TABLE_HEAD = """\
| work | seconds | user CPU | beside | seconds | user CPU | result | target | met |
|---|--:|--:|---|--:|--:|---|--:|---|"""
COUNTED_BYTES = {
    Goal.WITHIN_PER_BYTE_READ: ["bytes_read"],
    Goal.WITHIN_PER_BYTE_MOVED: ["bytes_read", "bytes_written"],
}


def terms(side: Side) -> dict[Command, int]:
    return side if isinstance(side, dict) else {side: 1}


def table_line(cells: list[str], goal: Goal, figure: float, target: float | None,
               outputs_differ: bool = False) -> str:
    """`cells` are the columns of TABLE_HEAD before the result."""
    aim = verdict = ""
    if target is not None:
        at_least = goal is Goal.FASTER
        aim = f"{'≥' if at_least else '≤'} {target:g}"
        verdict = "yes" if (figure >= target if at_least else figure <= target) else "**no**"
    if outputs_differ:
        verdict = "**outputs differ**"
    return f"| {' | '.join([*cells, goal.value.format(figure), aim, verdict])} |"


@dataclass(frozen=True)
class Result:
    row: Row
    measured: Mapping[Command, Measured]

    def seconds(self, side: Side) -> float:
        return sum(median(self.measured[each].seconds) * n for each, n in terms(side).items())

    def times(self, side: Side) -> list[str]:
        user = sum(median(self.measured[each].user_seconds) * n for each, n in terms(side).items())
        return [f"{self.seconds(side):.3f}", f"{user:.2f}"]

    def cost(self, side: Side) -> float:
        """Seconds, or seconds a byte where the row's goal says so."""
        moved = sum(self.measured[command].counters[name]
                    for command in terms(side) for name in COUNTED_BYTES.get(self.row.goal, []))
        return self.seconds(side) / (moved or 1)

    @property
    def figure(self) -> float:
        ours, theirs = self.cost(self.row.ours), self.cost(self.row.theirs)
        if self.row.goal is Goal.MILLISECONDS_MORE:
            return 1000 * (ours - theirs)
        return theirs / ours if self.row.goal is Goal.FASTER else ours / theirs

    @property
    def outputs_differ(self) -> bool:
        return len({measured.checksum for measured in self.measured.values()}) > 1

    def table_line(self) -> str:
        row = self.row
        cells = [row.work, *self.times(row.ours), row.beside, *self.times(row.theirs)]
        return table_line(cells, row.goal, self.figure, row.target, self.outputs_differ)


def chart(results: Sequence[Result]) -> str:
    """A pair of bars a row, each pair on its own scale. Readable on a light or a dark page."""
    pitch, left, widest = 48, 270, 320
    shapes = []
    for number, result in enumerate(results):
        row, top = result.row, 30 + number * pitch
        ours, theirs = result.seconds(row.ours), result.seconds(row.theirs)
        title = escape(row.work.replace("`", ""))
        shapes.append(f'<text x="{left - 10}" y="{top + 22}" text-anchor="end">{title}</text>')
        for y, seconds, colour, label in [
            (top, ours, "#1f83d0", f"mrmpi {ours:.2f} s, {row.goal.value.format(result.figure)}"),
            (top + 18, theirs, "#a8aeb5", f"{row.beside} {theirs:.2f} s"),
        ]:
            width = round(widest * seconds / max(ours, theirs))
            shapes.append(f'<rect x="{left}" y="{y}" width="{width}" height="16" fill="{colour}"/>')
            shapes.append(f'<text x="{left + width + 6}" y="{y + 13}">{escape(label)}</text>')
    return "\n".join([
        f'<svg xmlns="http://www.w3.org/2000/svg" width="760" height="{24 + len(results) * pitch}"'
        ' font-family="sans-serif" font-size="13" fill="#768390">',
        f'<text x="{left}" y="16">Whole command, 2 workers. Shorter is better.</text>',
        *shapes,
        "</svg>\n",
    ])
