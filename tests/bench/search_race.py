#!/usr/bin/env python3
"""Races `mrmpi index` and `search` beside Lucene 10 on any corpus, as run.py does on passages.

mrmpi is timed as a whole command. So is Lucene's indexing, but its queries are timed inside a warm
JVM, without reading the documents' ids. conda-forge's opensearch has Lucene and a JDK.
"""

import argparse
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from race import ENVIRONMENT
from results import TABLE_HEAD, table_line
from row import Goal

HERE = Path(__file__).resolve().parent
SEARCHES = (("any", 10), ("any", 1000), ("all", 10), ("phrase", 10))
REPEATS = 9


def run(*words: object) -> tuple[float, bytes]:
    """Returns the wall time and the output, which goes to a file."""
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        result = subprocess.run([str(word) for word in words], env=ENVIRONMENT, stdout=output,
                                stderr=subprocess.PIPE)
        seconds = time.perf_counter() - start
        if result.returncode != 0:
            sys.exit(f"{words[0]} failed:\n{result.stderr.decode(errors='replace')}")
        output.seek(0)
        return seconds, output.read()


def compile_peer(environment: Path, work: Path) -> list[object]:
    """Returns the command that runs it."""
    jars = environment / "libexec/opensearch/lib"
    found = [*jars.glob("lucene-core-10*.jar"), *jars.glob("lucene-analysis-common-10*.jar")]
    if not found:
        sys.exit(f"Lucene 10 is not in {jars}; install opensearch from conda-forge there")
    path = ":".join(map(str, [*found, work]))
    run(environment / "bin/javac", "-cp", path, "-d", work, HERE / "LucenePeer.java")
    return [environment / "bin/java", "-Xmx8g", "-XX:+UseParallelGC", "--add-modules",
            "jdk.incubator.vector", "-cp", path, "LucenePeer"]


def draw_queries(corpus: Path) -> str:
    """1,000 runs of two to four words that stand together somewhere, one of over four letters."""
    chance = random.Random(1)
    lines = [line for path in sorted(corpus.iterdir()) for line in path.read_bytes().splitlines()]
    queries: list[str] = []
    while len(queries) < 1000:
        words = chance.choice(lines).partition(b"\t")[2].split()
        start = chance.randrange(len(words) + 1)
        drawn = words[start:start + chance.randint(2, 4)]
        if len(drawn) > 1 and all(map(bytes.isalpha, drawn)) and max(map(len, drawn)) > 4:
            queries.append(f"q{len(queries)}\t{b' '.join(drawn).decode().lower()}\n")
    return "".join(queries)


def megabytes(folder: Path) -> float:
    return sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) / 1e6


def print_row(work: str, ours: float, theirs: float, goal: Goal, target: float) -> None:
    mine, other = (f"{each:.1f} MB" if goal is Goal.SIZE else f"{each:.3f}"
                   for each in (ours, theirs))
    figure = ours / theirs if goal is Goal.SIZE else theirs / ours
    print(table_line([work, mine, "", "Lucene", other, ""], goal, figure, target), flush=True)


def race_indexing(mrmpi: Path, corpus: Path, lucene: list[object], work: Path) -> None:
    """Leaves the indexes with positions in `work`."""
    for kind, job in (("counts", "index --no-positions"), ("positions", "index")):
        shutil.rmtree(work / "theirs", ignore_errors=True)
        theirs = run(*lucene, "index", corpus, work / "theirs", kind)[0]
        ours = statistics.median(
            run("mpirun", "-np", 2, mrmpi, *job.split(), "--overwrite", "--stem", "english",
                corpus, work / "ours")[0] for _ in range(3))
        print_row(f"`{job}`, {corpus.name}", ours, theirs, Goal.FASTER, 8)
        print_row("its size", megabytes(work / "ours"), megabytes(work / "theirs"), Goal.SIZE, 1)


def race_queries(mrmpi: Path, queries: Path, lucene: list[object], work: Path) -> None:
    for match, top in SEARCHES:
        warm, hits = run(*lucene, "search", queries, work / "theirs", match, top)[1].split()
        runs = [run(mrmpi, "search", work / "ours", "--queries", queries, "--match", match,
                    "--top", top) for _ in range(REPEATS)]
        ours = statistics.median(seconds for seconds, _ in runs)
        print_row(f"`search --match {match} --top {top}`", ours, float(warm), Goal.FASTER, 2)
        print(f"{len(runs[0][1].splitlines()):,} hits against {int(hits):,}", file=sys.stderr)
    texts = [line.split("\t")[1] for line in queries.read_text().splitlines()[:100]]
    quoted = [" ".join(f'"{word}"' for word in text.split()) for text in texts]
    one = statistics.median(run(mrmpi, "search", work / "ours", text)[0] for text in quoted)
    cells = ["one query in a new process", f"{one:.3f}", "", "", "", ""]
    print(table_line(cells, Goal.MILLISECONDS, 1000 * one, 20), flush=True)


def race_lucene(mrmpi: Path, corpus: Path, environment: Path, tmpfs: str,
                queries: Path | None = None) -> None:
    """Prints the table's lines. Without `queries`, it draws some from the corpus."""
    with tempfile.TemporaryDirectory(prefix="search-", dir=tmpfs) as folder:
        work = Path(folder)
        lucene = compile_peer(environment, work)
        if not queries:
            queries = work / "queries.tsv"
            queries.write_text(draw_queries(corpus))
        race_indexing(mrmpi, corpus, lucene, work)
        race_queries(mrmpi, queries, lucene, work)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of files with lines id<TAB>text")
    parser.add_argument("--peers", type=Path, required=True, metavar="ENVIRONMENT",
                        help="a conda environment that has opensearch")
    parser.add_argument("--queries", type=Path, help="lines id<TAB>text; default: from the corpus")
    parser.add_argument("--mrmpi", type=Path, default=HERE.parents[1] / "build/bin/mrmpi")
    parser.add_argument("--tmpfs", default="/dev/shm", help="where the indexes go (/dev/shm)")
    options = parser.parse_args()
    print(TABLE_HEAD)
    race_lucene(options.mrmpi, options.corpus, options.peers, options.tmpfs, options.queries)


if __name__ == "__main__":
    main()
