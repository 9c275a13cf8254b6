#!/usr/bin/env python3
"""Races sort, ngrams, dedup and two recipes beside their peers, and prints a Markdown table.

With --check it times nothing, and compares each result with a peer's at several numbers of ranks.
"""

import argparse
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import pipeline_checks as checks
import pipeline_peers as peers
from race import ENVIRONMENT
from search_race import run

HERE = Path(__file__).resolve().parent
Words = list[object]


@dataclass
class Row:
    work: str
    # Without OUTPUT.
    ours: Words
    # By name. The first writes the right result to the peers' file.
    theirs: dict[str, Words]
    target: int
    # Whether that file agrees with our parts.
    agrees: Callable[[Path, Path], bool] | None


def make_inputs(corpora: Path, duckdb: Path) -> None:
    passages = peers.read(corpora / "passages", "id: varchar, text: varchar")
    queries = peers.INPUTS | {"texts": (f"select text from {passages}", "\t")}
    for name, (query, delimiter) in queries.items():
        if not (corpora / name).exists():
            run(duckdb, "-c", peers.copy(query, corpora / "draft", delimiter))
            (corpora / name).mkdir()
            (corpora / "draft").rename(corpora / name / "0.txt")


def rows(corpora: Path, programs: Path, environment: Path, to: Path) -> Iterator[Row]:
    def duckdb(sql: str) -> dict[str, Words]:
        return {"DuckDB": [environment / "bin/duckdb", "-c", "set threads=2;" + sql]}

    def sorters(folder: Path) -> dict[str, Words]:
        gnu: Words = ["sort", "--parallel=2", "-S", "8G", "-o", to, *sorted(folder.iterdir())]
        return {"GNU sort": gnu} | duckdb(peers.sort(folder, to))

    mrmpi, recipes = programs / "mrmpi", programs / "recipes"
    passages, records, edges = corpora / "passages", corpora / "records", corpora / "edges"
    for name in ("passages", "texts", "records"):
        yield Row(f"`sort`, {name}", [mrmpi, "sort", corpora / name], sorters(corpora / name), 2,
                  checks.same_bytes)
    yield Row("`sort --record-bytes 100`, records",
              [mrmpi, "sort", "--record-bytes", 100, "--key-bytes", 10, records],
              sorters(records), 2, checks.same_bytes)
    trigrams = duckdb(peers.trigrams(passages, to))
    yield Row("`ngrams --n 3`, passages", [mrmpi, "ngrams", "--n", 3, passages], trigrams, 3, None)
    yield Row("`ngrams` with DuckDB's words",
              [mrmpi, "ngrams", "--n", 3, "--tokens", "whitespace", "--case", "keep", passages],
              trigrams, 3, checks.same_lines)
    yield Row("PageRank, edges, 15 rounds", [recipes, "pagerank", edges],
              duckdb(peers.pagerank(edges, to, 15)), 2, checks.close_numbers)
    ratings, titles = corpora / "ratings", corpora / "titles"
    yield Row("join, ratings", [recipes, "join", ratings, titles],
              duckdb(peers.join(ratings, titles, to)), 2, checks.same_lines)
    yield Row("`dedup`, passages", [mrmpi, "dedup", passages],
              {"datasketch": [environment / "bin/python", HERE / "datasketch_peer.py", passages]},
              10, None)


def run_ours(ranks: int, words: Words, out: Path) -> float:
    shutil.rmtree(out, ignore_errors=True)
    return run("mpirun", "--oversubscribe", "-np", ranks, *words, out)[0]


def race(row: Row, out: Path, to: Path, repeats: int) -> None:
    """Takes turns, after one run of ours that fills the page cache."""
    run_ours(2, row.ours, out)
    ours: list[float] = []
    theirs: dict[str, list[float]] = {name: [] for name in row.theirs}
    for _ in range(repeats):
        ours.append(run_ours(2, row.ours, out))
        shutil.rmtree(out)
        for name, words in row.theirs.items():
            if sum(theirs[name]) < 100:
                theirs[name].append(run(*words)[0])
            to.unlink(missing_ok=True)
    for name, seconds in theirs.items():
        mine, other = statistics.median(ours), statistics.median(seconds)
        print(f"| {row.work} | {mine:.3g} | {name} | {other:.3g} | {other / mine:.1f}× |"
              f" ≥ {row.target} | {'yes' if other / mine >= row.target else '**no**'} |",
              flush=True)


def check(work: str, words: Words, out: Path, agrees: Callable[[Path], bool]) -> bool:
    """The first result must agree, and the others have its bytes."""
    sums = set()
    is_right = True
    for ranks, memory in ((1, "2G"), (3, "32M"), (16, "32M")):
        run_ours(ranks, [*words, "--reducers", 3, "--memory", memory], out)
        is_right = is_right and (ranks > 1 or agrees(out))
        sums.add(subprocess.check_output("md5sum part-*", shell=True, cwd=out, env=ENVIRONMENT))
    print(f"{work}: {'right' if is_right else 'WRONG'}, and"
          f" {'the same' if len(sums) == 1 else 'NOT THE SAME'} at 1, 3 and 16 ranks", flush=True)
    return is_right and len(sums) == 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="has run.py's passages; the rest is made there")
    parser.add_argument("rows", nargs="*", help="only those whose work has one of these texts")
    parser.add_argument("--peers", type=Path, required=True,
                        help="an environment with conda-forge's duckdb-cli and datasketch")
    parser.add_argument("--build", type=Path, default=HERE.parents[1] / "build")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--check", action="store_true")
    options = parser.parse_intermixed_args()
    make_inputs(options.corpora, options.peers / "bin/duckdb")

    is_right = True
    with tempfile.TemporaryDirectory(dir="/dev/shm") as memory:
        out, to = Path(memory, "out"), Path(memory, "theirs")
        for row in rows(options.corpora, options.build / "bin", options.peers, to):
            if options.rows and not any(text in row.work for text in options.rows):
                continue
            if not options.check:
                race(row, out, to, options.repeats)
            elif agrees := row.agrees:
                run(*next(iter(row.theirs.values())))
                is_right &= check(row.work, row.ours, out, partial(agrees, to))
            elif "datasketch" in row.theirs:
                planted = checks.Planted(options.corpora / "passages", Path(memory, "planted.tsv"))
                is_right &= check(row.work, [*row.ours, planted.path], out, planted.are_found)
    return 0 if is_right else 1


if __name__ == "__main__":
    raise SystemExit(main())
