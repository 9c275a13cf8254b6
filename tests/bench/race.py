"""Times whole commands."""

import json
import os
import resource
import shlex
import shutil
import subprocess
import sys
import time
import zlib
from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import corpora

# ob1 skips probing for fabrics, a fixed cost that would hide differences.
ENVIRONMENT = os.environ | {"OMPI_MCA_pml": "ob1", "LC_ALL": "C"}
if os.geteuid() == 0:
    ENVIRONMENT |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
LONG_SECONDS = 60


@dataclass(frozen=True)
class Command:
    """Words as a shell would split them. {out} is an empty folder; see Paths for other names."""

    line: str
    ranks: int = 0
    # For output that may not fit in memory.
    on_disk: bool = False
    # Run once beforehand; its output is {prepared}.
    prepare: "Command | None" = None


@dataclass
class Measured:
    seconds: list[float] = field(default_factory=list)
    # Of all the command's processes.
    user_seconds: list[float] = field(default_factory=list)
    # From report.json, if the command wrote one.
    counters: dict[str, int] = field(default_factory=dict)
    # Of the output's lines in any order, if that was asked for.
    checksum: int = 0


class Paths(dict[str, Path]):
    """Programs and corpora by name. A derived corpus is made in `disk` when first named."""

    def __init__(self, kept: Path, disk: Path, makers: Mapping[str, Command]) -> None:
        super().__init__({name: kept / name for name in corpora.KEPT})
        self.kept = kept
        self.disk = disk
        self.makers = makers

    def __missing__(self, name: str) -> Path:
        folder = self[name] = self.disk / name
        if name in self.makers:
            run_once(self.makers[name], self, folder)
        else:
            folder.mkdir()
            corpora.DERIVED[name](self.kept, folder)
        return folder


def user_time_of_children() -> float:
    return resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime


def run_once(command: Command, paths: Paths, out: Path) -> tuple[float, float]:
    """Returns the wall time and the user CPU time."""
    out.mkdir()
    names = ChainMap({"out": out}, paths)
    words = [word.format_map(names) for word in shlex.split(command.line)]
    if command.ranks:
        words = ["mpirun", "--oversubscribe", "-np", str(command.ranks), *words]
    if command.on_disk:
        # So that neither side inherits the other's write-back, or memory that it has just freed.
        os.sync()
        time.sleep(5)
    user_before, start = user_time_of_children(), time.perf_counter()
    # Into a pipe, since grep stops at the first match if it writes to /dev/null.
    result = subprocess.run(words, env=ENVIRONMENT, stdin=subprocess.DEVNULL, capture_output=True)
    seconds = time.perf_counter() - start
    if result.returncode != 0:
        sys.exit(f"{shlex.join(words)} failed:\n{result.stderr.decode(errors='replace')}")
    return seconds, user_time_of_children() - user_before


def checksum_of_parts(out: Path) -> int:
    total = 0
    for part in out.glob("part-*"):
        with open(part, "rb") as lines:
            total += sum(zlib.crc32(line.rstrip()) for line in lines)
    return total


def race(commands: Sequence[Command], paths: Paths, memory: Path, repeats: int,
         compare: bool) -> dict[Command, Measured]:
    """Takes turns among the commands, after one untimed turn that fills the page cache.

    A command that takes over a minute runs once, and that run counts.
    """
    measured = {command: Measured() for command in commands}
    prepared = {command: memory / f"prepared-{number}" for number, command in enumerate(commands)}
    for command in commands:
        if command.prepare:
            run_once(command.prepare, paths, prepared[command])
    for turn in range(repeats + 1):
        for command, result in measured.items():
            if max(result.seconds, default=0) > LONG_SECONDS:
                continue
            out = (paths.disk if command.on_disk else memory) / "out"
            paths["prepared"] = prepared[command]
            seconds, user_seconds = run_once(command, paths, out)
            if turn > 0 or seconds > LONG_SECONDS:
                result.seconds.append(seconds)
                result.user_seconds.append(user_seconds)
            if turn == 0 and compare:
                result.checksum = checksum_of_parts(out)
            if (report := out / "_meta/report.json").exists():
                result.counters = json.loads(report.read_bytes())["counters"]
            shutil.rmtree(out)
    for folder in prepared.values():
        shutil.rmtree(folder, ignore_errors=True)
    return measured
