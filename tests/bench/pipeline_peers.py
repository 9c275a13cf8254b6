"""The inputs of pipeline_race.py, and what DuckDB is given to do with them."""

from pathlib import Path

NODES = 1_000_000
MOVIES = 60_000
PLAIN = "header false, quote '', escape ''"


def skewed(seed: str, count: int) -> str:
    """A number below `count`. A few are drawn often, and those lie anywhere."""
    return (f"(floor(pow(hash({seed}) % 1000000007 / 1000000007, 3) * {count})::bigint * 7919"
            f" % {count})")


# By name: DuckDB's query for the lines of an input, and their delimiter.
INPUTS = {
    "records": ("select left(md5(i::varchar), 10) || ' ' || lpad(i::varchar, 24, '0')"
                " || sha256(i::varchar) from range(10000000) t(i)", ","),
    "edges": (f"select hash(i, 1) % {NODES * 9 // 10}, {skewed('i, 2', NODES)}"
              " from range(10000000) t(i)", "\t"),
    "ratings": (f"select {skewed('i', MOVIES)}, i // 150, (hash(i, 3) % 10 + 1) / 2"
                " from range(30000000) t(i)", "\t"),
    "titles": (f"select i, 'Film ' || left(md5(i::varchar), 8 + i % 20) from range({MOVIES}) t(i)",
               "\t"),
}


def copy(query: str, to: Path, delimiter: str = "\t") -> str:
    return f"copy ({query}) to '{to}' (format csv, delimiter '{delimiter}', {PLAIN});"


def read(folder: Path, columns: str, delimiter: str = "\t") -> str:
    return (f"read_csv('{folder}/*', columns={{{columns}}}, delim='{delimiter}', header=false,"
            " quote='', escape='', auto_detect=false)")


def sort(folder: Path, to: Path) -> str:
    lines = read(folder, "line: varchar", "\1")
    return copy(f"select line from {lines} order by line", to, "\1")


def trigrams(folder: Path, to: Path) -> str:
    """Words end at spaces, which is the least work."""
    words = f"select string_split(text, ' ') w from {read(folder, 'id: varchar, text: varchar')}"
    grams = ("select unnest(list_transform(range(1, len(w) - 1),"
             f" i -> w[i] || ' ' || w[i + 1] || ' ' || w[i + 2])) gram from ({words})")
    return "set preserve_insertion_order=false;" + copy(
        f"select gram, count(*) from ({grams}) group by gram", to)


def pagerank(folder: Path, to: Path, rounds: int) -> str:
    start = f"""
        set preserve_insertion_order=false;
        create table links as select * from {read(folder, 'a: uinteger, b: uinteger')};
        create table ranks as select page, sum(outgoing)::int degree, 0.15::double rank from
            (select a page, 1 outgoing from links union all select b, 0 from links) group by page;
        """
    step = """
        create or replace table ranks as select page, degree, 0.15 + 0.85 * coalesce(got, 0) rank
            from ranks left join (select b page, sum(share) got from links join
                (select page a, rank / degree as share from ranks where degree > 0) using (a)
                group by b) using (page);"""
    return start + step * rounds + copy("select page, rank from ranks", to)


def join(ratings: Path, titles: Path, to: Path) -> str:
    return "set preserve_insertion_order=false;" + copy(
        f"select title, viewer, stars from"
        f" {read(ratings, 'film: uinteger, viewer: varchar, stars: varchar')}"
        f" join {read(titles, 'film: uinteger, title: varchar')} using (film)", to)
