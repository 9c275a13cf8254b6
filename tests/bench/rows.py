"""What is raced against what, and the target for each."""

from pathlib import Path

import forms
from race import Command
from row import Goal, Row, Side, mrmpi


def index(corpus: str, options: str = "", ranks: int = 2, on_disk: bool = False) -> Command:
    return mrmpi(f"invertedindex {options}", corpus, ranks, on_disk)


def beside_sandia(job: str, corpus: str, target: float, program: str = "mrmpi") -> Row:
    arguments = f"{job} {{{corpus}}} {{out}}"
    return Row(f"{job}-{corpus}", f"`{job}`, {corpus}", Command(f"{{{program}}} {arguments}", 2),
               "MR-MPI", Command(f"{{sandia_peer}} {arguments}", 2), Goal.FASTER, target,
               compare=True, headline=True)


def shared(extension: str) -> Row:
    return Row(f"one-{extension}", f"2 ranks, code as one `.{extension}`",
               index(f"one_{extension}"), "1 rank", index(f"one_{extension}", ranks=1),
               Goal.FASTER, 1.6, compare=True)


def form(name: str) -> Row:
    return Row(f"form-{name}", f"`frequencyindex`, passages as one `.{name}`",
               mrmpi("frequencyindex", f"as_{name}"), "TSV", mrmpi("frequencyindex", "passages"),
               Goal.WITHIN, 1.4, compare=True)


def cat(parts: int) -> Command:
    return Command("""sh -c '"$0" cat "$1" >/dev/null' {mrmpi} {prepared}""",
                   prepare=mrmpi(f"wordcount --reducers {parts}", "code"))


def less_start_up(ranks: int) -> Side:
    return {index("code", ranks=ranks): 1, index("empty", ranks=ranks): -1}


# Counting whole genre lists first, and splitting only the distinct ones, is DuckDB's fastest way.
DUCKDB = Command("""{duckdb} -c "SET threads = 2; COPY (
    SELECT genre, sum(movies) FROM (
        SELECT unnest(string_split(genres, '|')) AS genre, count(*) AS movies
        FROM read_csv('{movies}/*', delim = '::', quote = '', auto_detect = false,
                      columns = {{id: 'VARCHAR', title: 'VARCHAR', genres: 'VARCHAR'}})
        GROUP BY genres)
    GROUP BY genre ORDER BY genre) TO '{out}/part-0' (DELIMITER '\t', HEADER false)" """)
GUNZIP = Command("""sh -c 'cd "$0" && ls | xargs -n 8 -P 2 gzip -dc >/dev/null' {gzip}""")
STREAMING = Command(r"""{mrmpi} streaming -input {prose} -output {out} -D mapreduce.job.maps=16
    -numReduceTasks 2 -mapper "tr -s '[:space:]' '\n'" -reducer 'uniq -c'""", 2)
SORT = Command("""sh -c 'cat "$0"/* | tr -s "[:space:]" "\\n" |
    sort --parallel=2 -S 4G | uniq -c >"$1"/part-0' {prose} {out}""")
HERE = Path(__file__).parent
RARE_WORD = "hairy"

ROWS = [
    beside_sandia("invertedindex", "code", 12),
    beside_sandia("invertedindex", "prose", 8),
    beside_sandia("invertedindex", "mixed", 10),
    beside_sandia("wordcount", "code", 14),
    beside_sandia("wordcount", "prose", 9),
    beside_sandia("wordcount", "mixed", 12),
    beside_sandia("wordstats", "prose", 5, program="test_jobs"),
    Row("polars", "`wordcount`, code", mrmpi("wordcount", "code"), "Polars",
        Command(f"{{python}} '{HERE / 'polars_peer.py'}' {{code}} {{out}}"), Goal.FASTER, 2,
        compare=True),
    Row("genrecount", "`genrecount`, movies", mrmpi("genrecount", "movies"),
        "DuckDB", DUCKDB, Goal.FASTER, 3, compare=True, headline=True),
    Row("streaming", "`streaming` with `tr` and `uniq -c`, prose", STREAMING,
        "GNU sort", SORT, Goal.FASTER, 5, headline=True),
    Row("search", "`search` for a rare word, code",
        Command(f"{{mrmpi}} search {{prepared}} {RARE_WORD}", prepare=index("code")),
        "`grep -rwF`", Command(f"grep -rwF {RARE_WORD} {{code}}"), Goal.FASTER, 10),
    Row("positionindex", "`positionindex`, prose", mrmpi("positionindex", "prose"),
        "`invertedindex`", index("prose"), Goal.WITHIN_PER_BYTE_READ, 1.2),
    Row("frequencyindex", "`frequencyindex`, lines", mrmpi("frequencyindex", "lines"),
        "`invertedindex`, prose", index("prose"), Goal.WITHIN_PER_BYTE_READ, 1.7),
    Row("small", "`invertedindex`, 5 MB", index("small"),
        "an empty MPI program", Command("{empty_mpi}", 2), Goal.MILLISECONDS_MORE, 60),
    Row("tree", "`invertedindex`, tree", index("tree"),
        "code", index("code"), Goal.WITHIN_PER_BYTE_MOVED, 1.5),
    Row("gzip", "`invertedindex`, prose as 64 gzip files", index("gzip"),
        "plain, plus `gzip -dc`", {index("prose"): 1, GUNZIP: 1}, Goal.WITHIN, 1),
    Row("jsonl", "`frequencyindex`, lines as JSONL",
        mrmpi("frequencyindex --documents jsonl", "jsonl"),
        "lines", mrmpi("frequencyindex", "lines"), Goal.WITHIN, 1.3),
    Row("unicode", "`--tokens unicode`, prose", index("prose", "--tokens unicode"),
        "`--tokens punctuation`", index("prose", "--tokens punctuation"), Goal.WITHIN, 3),
    Row("chinese", "`wordcount --tokens unicode`, chinese",
        mrmpi("wordcount --tokens unicode", "chinese"), "prose",
        mrmpi("wordcount --tokens unicode", "prose"), Goal.WITHIN_PER_BYTE_READ, None),
    Row("two-words", "`index`, pairs", mrmpi("index", "pairs"),
        "lines", mrmpi("index", "lines"), Goal.WITHIN_PER_BYTE_READ, None),
    Row("cat", "`cat` of `wordcount`'s 4,000 parts, code", cat(4000), "2 parts", cat(2),
        Goal.WITHIN, None),
    Row("hdf5", "`--format hdf5`, code", index("code", "--format hdf5"),
        "text", index("code"), Goal.WITHIN, 1),
    Row("memory", "`--memory 64M`, code", index("code", "--memory 64M"),
        "no limit", index("code"), Goal.WITHIN, 2, compare=True),
    Row("memory-wordcount", "`wordcount --memory 64M`, code",
        mrmpi("wordcount --memory 64M", "code"),
        "no limit", mrmpi("wordcount", "code"), Goal.WITHIN, 2, compare=True),
    Row("tenfold", "`--memory 256M`, code ten times, to disk",
        index("tenfold", "--memory 256M", on_disk=True),
        "code once", index("code", "--memory 256M", on_disk=True), Goal.WITHIN, 12),
    Row("checkpoint", "`--checkpoint`, code", index("code", "--checkpoint"),
        "without", index("code"), Goal.WITHIN, 1.25, compare=True),
    Row("ranks-2", "2 ranks, code", index("code"),
        "1 rank", index("code", ranks=1), Goal.FASTER, 1.7, compare=True),
    Row("ranks-16", "16 ranks, code, less an empty job", less_start_up(16),
        "2 ranks", less_start_up(2), Goal.WITHIN, 1.5),
    Row("slow-rank", "4 ranks, one stopped for 18 of every 20 ms, code",
        Command(f"'{HERE / 'slow_rank.py'}' {index('code').line}", 4),
        "none stopped", index("code", ranks=4), Goal.WITHIN, 1.3, compare=True),
    *map(shared, ("gz", "zst", "bz2", "tgz")),
    *map(form, forms.WRITERS),
]
