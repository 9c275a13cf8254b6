#!/usr/bin/env python3
"""Races mrmpi beside its peers, and prints a Markdown table of median times and ratios.

Needs what `./dev setup libmrmpi-dev` installs, DuckDB's command line for the genrecount
row, and a Python that has Polars for the polars row. The form-parquet row runs only in the
conda environment, with a build made there.
"""

import argparse
import fnmatch
import importlib.util
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import corpora
from race import Paths, race
from results import TABLE_HEAD, Result, chart, terms
from rows import ROWS, Row, beside_other_build

SOURCE = Path(__file__).resolve().parents[2]
PROGRAMS = ("mrmpi", "test_jobs", "sandia_peer", "empty_mpi")


def full_path(text: str) -> Path:
    return Path(text).resolve()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=full_path, help="where the inputs are made once (4.2 GB)")
    parser.add_argument("rows", nargs="*", default=["*"],
                        help=f"names or patterns; default all: {' '.join(r.name for r in ROWS)}")
    parser.add_argument("--repeats", type=int, default=5, help="timed runs of each command (5)")
    parser.add_argument("--build", type=full_path, default=SOURCE / "build", help="build folder")
    parser.add_argument("--against", type=full_path, metavar="BUILD",
                        help="race another build of mrmpi, in place of the peers")
    parser.add_argument("--duckdb", default="duckdb", help="the program, if it isn't in PATH")
    parser.add_argument("--polars", metavar="PYTHON", help="a Python that can import polars")
    parser.add_argument("--small", type=full_path, help="a 5 MB folder; default: cut from prose")
    parser.add_argument("--tmpfs", default="/dev/shm", help="where output goes (/dev/shm)")
    parser.add_argument("--svg", type=Path, help="also write a chart of the headline rows")
    return parser.parse_intermixed_args()


def select_rows(patterns: list[str]) -> list[Row]:
    names = [row.name for row in ROWS]
    for pattern in patterns:
        if not fnmatch.filter(names, pattern):
            sys.exit(f"no row is called {pattern}; there are: {' '.join(names)}")
    return [row for row in ROWS if any(fnmatch.fnmatch(row.name, p) for p in patterns)]


def build_programs(build: Path) -> None:
    for arguments in (
        ["-S", str(SOURCE), "-B", str(build), "-DMRMPI_TESTS=ON", "--log-level=WARNING"],
        ["--build", str(build), f"--parallel={os.cpu_count()}", "--target", *PROGRAMS],
    ):
        if subprocess.run(["cmake", *arguments], stdout=sys.stderr).returncode != 0:
            sys.exit("cannot build the programs; run: ./dev setup libmrmpi-dev")


def main() -> None:
    options = parse_options()
    rows = select_rows(options.rows)
    if options.against:
        rows = [beside_other_build(row) for row in rows]
    peers = {"duckdb": shutil.which(options.duckdb), "polars": options.polars}
    for row in [row for row in rows if not peers.get(row.beside.lower(), True)]:
        print(f"leaving out the row {row.name}: give --{row.beside.lower()}", file=sys.stderr)
        rows.remove(row)
    if not importlib.util.find_spec("pyarrow"):
        rows = [row for row in rows if row.name != "form-parquet"]
    build_programs(options.build)
    corpora.make_kept(options.corpora)

    results = []
    with (tempfile.TemporaryDirectory() as disk,
          tempfile.TemporaryDirectory(dir=options.tmpfs) as memory):
        paths = Paths(options.corpora, Path(disk))
        paths.update({name: options.build / "bin" / name for name in PROGRAMS})
        if options.against:
            paths.update({f"other_{name}": options.against / "bin" / name for name in PROGRAMS})
        given = peers | {"small": options.small}
        paths.update({name: Path(path) for name, path in given.items() if path})
        print(TABLE_HEAD)
        for row in rows:
            commands = [*terms(row.ours), *terms(row.theirs)]
            measured = race(commands, paths, Path(memory), options.repeats, row.compare)
            results.append(Result(row, measured))
            print(results[-1].table_line(), flush=True)

    if options.svg:
        options.svg.write_text(chart([result for result in results if result.row.headline]))
    if any(result.outputs_differ for result in results):
        sys.exit("some outputs differ, so those rows compare different work")


if __name__ == "__main__":
    main()
