#!/usr/bin/env python3
"""Races mrmpi beside its peers, and prints a Markdown table of median times and ratios.

Needs what `./dev setup libmrmpi-dev` installs. The form-parquet row runs only in the conda
environment, with a build made there.
"""

import argparse
import fnmatch
import importlib.util
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import corpora
import pipeline_checks
import pipeline_peers
import pipeline_rows
import rows as job_rows
from race import Paths, race
from results import TABLE_HEAD, Result, chart, terms
from row import Row, beside_other_build
from search_race import race_lucene

SOURCE = Path(__file__).resolve().parents[2]
PROGRAMS = ("mrmpi", "test_jobs", "recipes", "sandia_peer", "empty_mpi")
ROWS = job_rows.ROWS + pipeline_rows.ROWS
# Stands for all the rows beside Lucene.
LUCENE = "lucene"
NAMES = [row.name for row in ROWS] + [LUCENE]


def full_path(text: str) -> Path:
    return Path(text).resolve()


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=full_path, help="where the inputs are made once (4.2 GB)")
    parser.add_argument("rows", nargs="*", default=["*"],
                        help=f"names or patterns; default all: {' '.join(NAMES)}")
    parser.add_argument("--repeats", type=int, default=3, help="timed runs of each command (3)")
    parser.add_argument("--build", type=full_path, default=SOURCE / "build", help="build folder")
    parser.add_argument("--against", type=full_path, metavar="BUILD",
                        help="race another build of mrmpi, in place of the peers")
    parser.add_argument("--peers", type=full_path, metavar="ENVIRONMENT",
                        help="has conda-forge's duckdb-cli, polars, datasketch and opensearch")
    parser.add_argument("--check", action="store_true",
                        help="time nothing, and compare the pipelines' results with the peers'")
    parser.add_argument("--small", type=full_path, help="a 5 MB folder; default: cut from prose")
    parser.add_argument("--tmpfs", default="/dev/shm", help="where output goes (/dev/shm)")
    parser.add_argument("--svg", type=Path, help="also write a chart of the headline rows")
    return parser.parse_intermixed_args()


def select_names(patterns: list[str]) -> set[str]:
    for pattern in patterns:
        if not fnmatch.filter(NAMES, pattern):
            sys.exit(f"no row is called {pattern}; there are: {' '.join(NAMES)}")
    return {name for pattern in patterns for name in fnmatch.filter(NAMES, pattern)}


def uses(row: Row, name: str) -> bool:
    """Whether the row's commands have this program or corpus."""
    return any(f"{{{name}}}" in command.line for command in (*terms(row.ours), *terms(row.theirs)))


def needs_peers(row: Row) -> bool:
    return any(uses(row, name) for name in ("duckdb", "python", *pipeline_peers.INPUTS))


def build_programs(build: Path, rows: list[Row]) -> None:
    used = {"mrmpi", *(name for name in PROGRAMS for row in rows if uses(row, name))}
    for arguments in (
        ["-S", str(SOURCE), "-B", str(build), "-DMRMPI_TESTS=ON", "--log-level=WARNING"],
        ["--build", str(build), f"--parallel={os.cpu_count()}", "--target", *used],
    ):
        if subprocess.run(["cmake", *arguments], stdout=sys.stderr).returncode != 0:
            sys.exit("cannot build the programs; run: ./dev setup libmrmpi-dev")


def name_programs(options: argparse.Namespace, paths: Paths) -> None:
    paths.update({name: options.build / "bin" / name for name in PROGRAMS})
    if options.against:
        paths.update({f"other_{name}": options.against / "bin" / name for name in PROGRAMS})
    if options.peers:
        paths.update({name: options.peers / "bin" / name for name in ("duckdb", "python")})
    if options.small:
        paths["small"] = options.small


def main() -> None:
    options = parse_options()
    names = select_names(options.rows)
    if not importlib.util.find_spec("pyarrow"):
        names.discard("form-parquet")
    rows = [beside_other_build(row) if options.against else row
            for row in ROWS if row.name in names]
    if not options.peers:
        left_out = names & {LUCENE, *(row.name for row in rows if needs_peers(row))}
        for name in sorted(left_out):
            print(f"leaving out {name}: give --peers", file=sys.stderr)
        names -= left_out
        rows = [row for row in rows if row.name in names]
    build_programs(options.build, rows)
    corpora.make_kept(options.corpora)

    results = []
    with (tempfile.TemporaryDirectory() as disk,
          tempfile.TemporaryDirectory(dir=options.tmpfs) as memory):
        paths = Paths(options.corpora, Path(disk), pipeline_peers.INPUTS)
        name_programs(options, paths)
        if options.check:
            sys.exit(not all([pipeline_checks.check(row, paths, Path(memory)) for row in rows]))
        print(TABLE_HEAD)
        for row in rows:
            commands = [*terms(row.ours), *terms(row.theirs)]
            measured = race(commands, paths, Path(memory), options.repeats, row.compare)
            results.append(Result(row, measured))
            print(results[-1].table_line(), flush=True)
        if LUCENE in names and not options.against:
            race_lucene(paths["mrmpi"], paths["passages"], options.peers, options.tmpfs)

    if options.svg:
        options.svg.write_text(chart([result for result in results if result.row.headline]))
    if any(result.outputs_differ for result in results):
        sys.exit("some outputs differ, so those rows compare different work")


if __name__ == "__main__":
    main()
