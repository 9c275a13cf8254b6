"""The benchmark's inputs.

Made once from Debian 12 packages, and kept:
  prose   76 MB, three dictionaries       code   618 MB, Linux 6.1's .c files packed into 30
  tree    1.3 GB, Linux's 78,000 files    lines  the prose as id<TAB>text, a paragraph a line
  movies  10 million generated lines of id::title::genres
  mixed   300 MB: dictionaries in twelve languages, JSON, and CSV tables in Japanese
  passages  a million of about 55 words from the prose, as id<TAB>text in ten files
  chinese   sayings and poems, ten times over
The forms in DERIVED are made from those in each run that needs them.
"""

import gzip
import json
import random
import re
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import forms

GENRES = (
    "Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy Film-Noir "
    "Horror Musical Mystery Romance Sci-Fi Thriller War Western"
).split()
KEPT = ("prose", "code", "tree", "lines", "movies", "mixed", "passages", "chinese")


def make_kept(corpora: Path) -> None:
    for name in KEPT:
        (corpora / name).mkdir(parents=True, exist_ok=True)
    if not (corpora / "done").exists():
        make_prose_and_tree(corpora)
        pack_sources(corpora / "tree", corpora / "code")
        write_paragraphs(corpora / "prose", corpora / "lines")
        write_movies(corpora / "prose/foldoc.txt", corpora / "movies/movies.dat")
        (corpora / "done").touch()
    for name, make in (("mixed", make_mixed), ("passages", make_passages),
                       ("chinese", make_chinese)):
        if not (corpora / f"{name}-done").exists():
            make(corpora)
            (corpora / f"{name}-done").touch()


@contextmanager
def debian_files(corpora: Path, packages: list[str]) -> Iterator[Path]:
    """The /usr of these packages, in a temporary folder."""
    with tempfile.TemporaryDirectory(dir=corpora) as folder:
        subprocess.run(["apt-get", "-qq", "download", *packages], cwd=folder, check=True)
        for package in Path(folder).glob("*.deb"):
            subprocess.run(["dpkg", "-x", package, folder], check=True)
        yield Path(folder) / "usr"


def write_dictionaries(usr: Path, folder: Path) -> None:
    for path in usr.glob("share/dictd/*.dict.dz"):
        name = path.name.replace(".dict.dz", ".txt")
        (folder / name).write_bytes(gzip.decompress(path.read_bytes()))


def make_prose_and_tree(corpora: Path) -> None:
    with debian_files(corpora, ["linux-source-6.1", "dict-gcide", "dict-wn", "dict-foldoc"]) as usr:
        write_dictionaries(usr, corpora / "prose")
        linux = usr / "src/linux-source-6.1.tar.xz"
        subprocess.run(["tar", "-xf", linux, "--strip-components=1", "-C", corpora / "tree"],
                       check=True)


def make_mixed(corpora: Path) -> None:
    languages = "deu-eng eng-ara eng-ell eng-hin eng-tur fin-eng jpn-rus pol-rus swe-bul".split()
    packages = ["node-caniuse-db", "node-mdn-browser-compat-data", "mecab-jumandic-utf8"]
    mixed = corpora / "mixed"
    with debian_files(corpora, packages + [f"dict-freedict-{pair}" for pair in languages]) as usr:
        write_dictionaries(usr, mixed)
        # Indented, since the MR-MPI peer takes no word of over 64 KiB.
        with open(mixed / "json.txt", "w", encoding="utf-8") as out:
            for path in sorted(p for p in usr.rglob("*.json") if not p.is_symlink()):
                print(json.dumps(json.loads(path.read_bytes()), indent=1), file=out)
        tables = sorted(usr.glob("share/mecab/dic/*/*.csv"))
        (mixed / "tables.txt").write_bytes(b"".join(path.read_bytes() for path in tables))


def make_passages(corpora: Path) -> None:
    """Each is three stretches of the prose's ASCII words, and has an id as long as ClueWeb's."""
    chance = random.Random(1)
    text = b" ".join(path.read_bytes() for path in sorted((corpora / "prose").iterdir()))
    words = [word for word in text.decode("latin1").split()
             if word.isascii() and word.isprintable()]

    def stretch() -> str:
        first = chance.randrange(len(words) - 32)
        return " ".join(words[first:first + chance.randint(5, 32)])

    for shard in range(10):
        with open(corpora / f"passages/{shard}.tsv", "w") as out:
            for number in range(100_000):
                print(f"clueweb12-{shard:04}wb-{number:08}\t{stretch()} {stretch()} {stretch()}",
                      file=out)


def make_chinese(corpora: Path) -> None:
    with debian_files(corpora, ["fortunes-zh"]) as usr:
        text = (usr / "share/games/fortunes/chinese").read_bytes()
    without_colours = re.sub(rb"\x1b\[[0-9;]*m", b"", text)
    (corpora / "chinese/fortunes.txt").write_bytes(10 * without_colours)


def pack_sources(tree: Path, code: Path) -> None:
    packs = [bytearray()]
    for path in sorted(p for p in tree.rglob("*.c") if p.is_file() and not p.is_symlink()):
        if len(packs[-1]) >= 20 << 20:
            packs.append(bytearray())
        packs[-1] += path.read_bytes()
    for number, pack in enumerate(packs):
        (code / f"src{number:02}.txt").write_bytes(pack)


def write_paragraphs(prose: Path, lines: Path) -> None:
    for path in prose.iterdir():
        with open(lines / f"{path.stem}.tsv", "wb") as out:
            for number, paragraph in enumerate(re.split(rb"\n(?=\S)", path.read_bytes())):
                text = b" ".join(paragraph.split())
                out.write(b"%s%d\t%s\n" % (path.stem.encode(), number, text))


def write_movies(title_words: Path, movies: Path) -> None:
    chance = random.Random(1)
    words = re.findall(r"[A-Z][a-z]+", title_words.read_text(errors="ignore"))

    def movie() -> str:
        title = " ".join(chance.choices(words, k=chance.randint(1, 5)))
        year = chance.randint(1920, 2020)
        return f"{title} ({year})::" + "|".join(sorted(chance.sample(GENRES, chance.randint(1, 4))))

    choices = [movie() for _ in range(200_000)]
    with open(movies, "w") as out:
        out.writelines(f"{n}::{chance.choice(choices)}\n" for n in range(1, 10_000_001))


def prose_in_pieces(corpora: Path, count: int) -> list[bytes]:
    text = b"".join(path.read_bytes() for path in sorted((corpora / "prose").iterdir()))
    cuts = [0] + [text.rfind(b"\n", 0, len(text) * i // count) + 1 for i in range(1, count)]
    return [text[start:end] for start, end in zip(cuts, cuts[1:] + [len(text)])]


def make_empty(_: Path, folder: Path) -> None:
    (folder / "empty.txt").touch()


def make_small(corpora: Path, folder: Path) -> None:
    """A fifteenth of the prose: 5 MB in four files."""
    for number, piece in enumerate(prose_in_pieces(corpora, 60)[::15]):
        (folder / f"{number}.txt").write_bytes(piece)


def make_gzip(corpora: Path, folder: Path) -> None:
    for number, piece in enumerate(prose_in_pieces(corpora, 64)):
        (folder / f"{number:02}.gz").write_bytes(gzip.compress(piece, compresslevel=6))


def make_jsonl(corpora: Path, folder: Path) -> None:
    for path in (corpora / "lines").iterdir():
        with open(path, "rb") as lines, open(folder / f"{path.stem}.jsonl", "wb") as out:
            for line in lines:
                name, _, text = line.decode(errors="replace").rstrip("\n").partition("\t")
                out.write(json.dumps({"id": name, "text": text}, ensure_ascii=False).encode())
                out.write(b"\n")


def make_pairs(corpora: Path, folder: Path) -> None:
    """The prose as lines of an id and two words."""
    words = iter(prose_in_pieces(corpora, 1)[0].split())
    with open(folder / "pairs.tsv", "wb") as out:
        out.writelines(b"d%d\t%s %s\n" % (n, *pair) for n, pair in enumerate(zip(words, words)))


def make_tenfold(corpora: Path, folder: Path) -> None:
    for number in range(10):
        (folder / str(number)).symlink_to(corpora / "code")


def passages_as(form: str) -> Callable[[Path, Path], None]:
    """Makes one file of all the passages."""
    def make(corpora: Path, folder: Path) -> None:
        documents = [line.partition("\t")[::2] for path in sorted((corpora / "passages").iterdir())
                     for line in path.read_text().splitlines()]
        forms.WRITERS[form](documents, folder / f"passages.{form}")
    return make


def code_as(name: str, command: str) -> Callable[[Path, Path], None]:
    """Makes one file of what a shell command prints in the folder of code."""
    def make(corpora: Path, folder: Path) -> None:
        with open(folder / name, "wb") as out:
            subprocess.run(command, shell=True, cwd=corpora / "code", stdout=out, check=True)
    return make


DERIVED: dict[str, Callable[[Path, Path], None]] = {
    "empty": make_empty,
    "small": make_small,
    "gzip": make_gzip,
    "jsonl": make_jsonl,
    "pairs": make_pairs,
    "tenfold": make_tenfold,
    **{f"as_{form}": passages_as(form) for form in forms.WRITERS},
    "one_gz": code_as("code.gz", "cat * | gzip"),
    "one_zst": code_as("code.zst", "cat * | zstd"),
    "one_bz2": code_as("code.bz2", "cat * | bzip2"),
    "one_tgz": code_as("code.tgz", "tar -cz *"),
}
