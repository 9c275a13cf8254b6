"""What DuckDB and GNU sort do beside the pipelines, and the inputs that DuckDB makes.

Inputs are given by name, and each command writes {out}/part-0.
"""

import shlex

from race import Command

NODES = 1_000_000
MOVIES = 60_000
PLAIN = "header false, quote '', escape ''"
IN_ANY_ORDER = "set preserve_insertion_order=false;"


def skewed(seed: str, count: int) -> str:
    """A number below `count`. A few are drawn often, and those lie anywhere."""
    return (f"(floor(pow(hash({seed}) % 1000000007 / 1000000007, 3) * {count})::bigint * 7919"
            f" % {count})")


def duckdb(query: str, before: str = "", delimiter: str = "\t") -> Command:
    copy = f"copy ({query}) to '{{out}}/part-0' (format csv, delimiter '{delimiter}', {PLAIN})"
    return Command("{duckdb} -c " + shlex.quote(f"set threads=2; {before} {copy}"))


def read(name: str, columns: str, delimiter: str = "\t") -> str:
    return ("read_csv('{" + name + "}/*', columns={{" + columns + "}},"
            f" delim='{delimiter}', header=false, quote='', escape='', auto_detect=false)")


INPUTS = {
    "texts": duckdb(f"select text from {read('passages', 'id: varchar, text: varchar')}"),
    "records": duckdb("select left(md5(i::varchar), 10) || ' ' || lpad(i::varchar, 24, '0')"
                      " || sha256(i::varchar) from range(10000000) t(i)"),
    "edges": duckdb(f"select hash(i, 1) % {NODES * 9 // 10}, {skewed('i, 2', NODES)}"
                    " from range(10000000) t(i)"),
    "ratings": duckdb(f"select {skewed('i', MOVIES)}, i // 150, (hash(i, 3) % 10 + 1) / 2"
                      " from range(30000000) t(i)"),
    "titles": duckdb("select i, 'Film ' || left(md5(i::varchar), 8 + i % 20)"
                     f" from range({MOVIES}) t(i)"),
}


def gnu_sort(name: str) -> Command:
    return Command(f"""sh -c 'sort --parallel=2 -S 8G -o "$1"/part-0 "$0"/*' {{{name}}} {{out}}""")


def sort(name: str) -> Command:
    lines = read(name, "line: varchar", "\1")
    return duckdb(f"select line from {lines} order by line", delimiter="\1")


def trigrams(name: str) -> Command:
    """Words end at spaces, which is the least work."""
    words = f"select string_split(text, ' ') w from {read(name, 'id: varchar, text: varchar')}"
    grams = ("select unnest(list_transform(range(1, len(w) - 1),"
             f" i -> w[i] || ' ' || w[i + 1] || ' ' || w[i + 2])) gram from ({words})")
    return duckdb(f"select gram, count(*) from ({grams}) group by gram", IN_ANY_ORDER)


def pagerank(name: str, rounds: int) -> Command:
    start = f"""
        create table links as select * from {read(name, 'a: uinteger, b: uinteger')};
        create table ranks as select page, sum(outgoing)::int degree, 0.15::double rank from
            (select a page, 1 outgoing from links union all select b, 0 from links) group by page;
        """
    step = """
        create or replace table ranks as select page, degree, 0.15 + 0.85 * coalesce(got, 0) rank
            from ranks left join (select b page, sum(share) got from links join
                (select page a, rank / degree as share from ranks where degree > 0) using (a)
                group by b) using (page);"""
    return duckdb("select page, rank from ranks", IN_ANY_ORDER + start + step * rounds)


def join(ratings: str, titles: str) -> Command:
    return duckdb(
        f"select title, viewer, stars from"
        f" {read(ratings, 'film: uinteger, viewer: varchar, stars: varchar')}"
        f" join {read(titles, 'film: uinteger, title: varchar')} using (film)", IN_ANY_ORDER)
