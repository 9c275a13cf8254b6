"""One race: a command of ours, what it stands beside, and the target."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum
from pathlib import Path

from race import Command


class Goal(Enum):
    """How a row's figure is worded, and so how it is computed."""

    FASTER = "{:.1f}× as fast"
    WITHIN = "{:.2f}× the time"
    WITHIN_PER_BYTE_READ = "{:.2f}× the time a byte read"
    WITHIN_PER_BYTE_MOVED = "{:.2f}× the time a byte read or written"
    MILLISECONDS_MORE = "{:.0f} ms more"
    MILLISECONDS = "{:.0f} ms"
    SIZE = "{:.2f}× the size"


# A command's time, or a sum of such times with a factor each.
Side = Command | dict[Command, int]


@dataclass(frozen=True)
class Row:
    name: str
    work: str
    ours: Side
    beside: str
    theirs: Side
    goal: Goal
    target: float | None
    # Whether both sides must write the same lines.
    compare: bool = False
    headline: bool = False
    # For --check: whether the peer's file agrees with our folder of parts.
    agrees: Callable[[Path, Path], bool] | None = None


def mrmpi(job: str, corpus: str, ranks: int = 2, on_disk: bool = False) -> Command:
    return Command(f"{{mrmpi}} {job} {{{corpus}}} {{out}}", ranks, on_disk)


def beside_other_build(row: Row) -> Row:
    """Our side of the row, against the same with {other_mrmpi} and so on."""
    def other(command: Command) -> Command:
        line = re.sub("{(mrmpi|test_jobs|recipes)}", r"{other_\1}", command.line)
        prepare = other(command.prepare) if command.prepare else None
        return replace(command, line=line, prepare=prepare)

    ours = row.ours if isinstance(row.ours, dict) else {row.ours: 1}
    return replace(row, beside="the other build", goal=Goal.WITHIN, target=1.05,
                   theirs={other(command): factor for command, factor in ours.items()})
