"""The rows of sort, ngrams, dedup and two recipes."""

from collections.abc import Iterator
from pathlib import Path

import pipeline_checks as checks
import pipeline_peers as peers
from race import Command
from row import Goal, Row, mrmpi

HERE = Path(__file__).parent


def sorting(name: str, corpus: str, job: str = "sort", options: str = "") -> Iterator[Row]:
    ours = mrmpi(f"{job} {options}", corpus)
    for key, peer, theirs in (("gnu", "GNU sort", peers.gnu_sort(corpus)),
                              ("duckdb", "DuckDB", peers.sort(corpus))):
        yield Row(f"sort-{name}-{key}", f"`{job}`, {corpus}", ours, peer, theirs, Goal.FASTER, 2,
                  agrees=checks.same_bytes if key == "gnu" else None)


ROWS = [
    *(row for corpus in ("passages", "texts", "records") for row in sorting(corpus, corpus)),
    *sorting("binary", "records", "sort --record-bytes 100", "--key-bytes 10"),
    Row("ngrams", "`ngrams --n 3`, passages", mrmpi("ngrams --n 3", "passages"),
        "DuckDB", peers.trigrams("passages"), Goal.FASTER, 3),
    Row("ngrams-spaces", "the same with DuckDB's words",
        mrmpi("ngrams --n 3 --tokens whitespace --case keep", "passages"),
        "DuckDB", peers.trigrams("passages"), Goal.FASTER, 3, agrees=checks.same_lines),
    Row("pagerank", "PageRank, edges, 15 rounds", Command("{recipes} pagerank {edges} {out}", 2),
        "DuckDB", peers.pagerank("edges", 15), Goal.FASTER, 2, agrees=checks.close_numbers),
    Row("join", "join, ratings", Command("{recipes} join {ratings} {titles} {out}", 2),
        "DuckDB", peers.join("ratings", "titles"), Goal.FASTER, 2, agrees=checks.same_lines),
    Row("dedup", "`dedup`, passages", mrmpi("dedup", "passages"), "datasketch",
        Command(f"{{python}} '{HERE / 'datasketch_peer.py'}' {{passages}}"), Goal.FASTER, 10),
]
