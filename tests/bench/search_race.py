#!/usr/bin/env python3
"""Races `mrmpi search --queries`, top 10, beside Lucene, and prints a Markdown table.

mrmpi is timed as a whole process. Lucene is timed inside its JVM with the index already open, in
its first round and once warm. Needs Debian's liblucene8-java and default-jdk-headless.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from race import ENVIRONMENT

HERE = Path(__file__).resolve().parent
# Those of Lucene's EnglishAnalyzer.
STOPWORDS = """a an and are as at be but by for if in into is it no not of on or such that the their
then there these they this to was will with""".split()
ROUNDS = 10


def run(*words: object) -> subprocess.CompletedProcess[str]:
    result = subprocess.run([str(word) for word in words], env=ENVIRONMENT, capture_output=True,
                            text=True, errors="replace")
    if result.returncode != 0:
        sys.exit(f"{words[0]} failed:\n{result.stderr}")
    return result


def lucene(jars: Path, *arguments: object) -> subprocess.CompletedProcess[str]:
    found = [*jars.glob("lucene-core-8*.jar"), *jars.glob("lucene-analyzers-common-8*.jar")]
    if not found:
        sys.exit(f"Lucene 8 is not in {jars}; install liblucene8-java, or give --jars")
    return run("java", "-cp", ":".join(map(str, found)), HERE / "LucenePeer.java", *arguments)


def matches(trec_run: str) -> set[tuple[str, str]]:
    return {(fields[0], fields[2]) for fields in map(str.split, trec_run.splitlines())}


def table_line(options: argparse.Namespace, stopwords: list[str], work: Path) -> str:
    stop = work / "stopwords"
    stop.write_text("\n".join(stopwords))
    run(options.mrmpi, "frequencyindex", "--tokens", "unicode", "--stem", "english",
        "--stopwords", stop, options.corpus, work / "ours")
    lucene(options.jars, "index", options.corpus, work / "theirs", stop)

    seconds = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        ours = run(options.mrmpi, "search", work / "ours", "--queries", options.queries)
        seconds.append(time.perf_counter() - start)
    theirs = lucene(options.jars, "search", options.queries, work / "theirs", stop, ROUNDS)
    rounds = [float(line) for line in theirs.stderr.splitlines()[-ROUNDS:]]

    whole, warm = statistics.median(seconds), statistics.median(rounds[ROUNDS // 2:])
    count = len(options.queries.read_text().splitlines())
    times = " | ".join(f"{1000 * each / count:.2f}" for each in (whole, rounds[0], warm))
    shared = len(matches(ours.stdout) & matches(theirs.stdout)) / len(matches(theirs.stdout))
    return f"| {len(stopwords)} | {times} | {warm / whole:.1f}× as fast | {shared:.0%} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of files with lines id<TAB>text")
    parser.add_argument("--queries", type=Path, required=True, help="lines id<TAB>text")
    parser.add_argument("--mrmpi", type=Path, default=HERE.parents[1] / "build/bin/mrmpi")
    parser.add_argument("--jars", type=Path, default=Path("/usr/share/java"))
    parser.add_argument("--tmpfs", default="/dev/shm", help="where the indexes go (/dev/shm)")
    options = parser.parse_args()
    print("| stop words | mrmpi, ms a query | Lucene, first round | Lucene, warm | beside warm "
          "| same matches |\n|--:|--:|--:|--:|---|--:|")
    for stopwords in (STOPWORDS, list[str]()):
        with tempfile.TemporaryDirectory(prefix="search-", dir=options.tmpfs) as work:
            print(table_line(options, stopwords, Path(work)), flush=True)


if __name__ == "__main__":
    main()
