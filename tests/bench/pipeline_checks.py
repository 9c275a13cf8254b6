"""For run.py --check: compares our results with the peers', at several numbers of ranks."""

import math
import random
import re
import shutil
import subprocess
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from race import Command, Paths, run_once
from row import Row


def lines_of(paths: Iterable[Path]) -> Iterator[bytes]:
    for path in sorted(paths):
        with open(path, "rb") as lines:
            yield from lines


def same_bytes(theirs: Path, out: Path) -> bool:
    script = 'cat "$0"/part-* | cmp - "$1"'
    return subprocess.run(["sh", "-c", script, out, theirs]).returncode == 0


def same_lines(theirs: Path, out: Path) -> bool:
    return (sum(map(zlib.crc32, lines_of(out.glob("part-*"))))
            == sum(map(zlib.crc32, lines_of([theirs]))))


def close_numbers(theirs: Path, out: Path) -> bool:
    mine, other = ({key: float(value) for key, value in map(bytes.split, lines_of(paths))}
                   for paths in (out.glob("part-*"), [theirs]))
    return mine.keys() == other.keys() and all(
        math.isclose(value, other[key], rel_tol=1e-7) for key, value in mine.items())


def jaccard(a: list[bytes], b: list[bytes]) -> float:
    first, second = ({tuple(words[i:i + 5]) for i in range(len(words) - 4)} for words in (a, b))
    return len(first & second) / len(first | second)


class Planted:
    """A file of pairs of documents, each of four passages' words, and their exact similarity."""

    def __init__(self, passages: Path, path: Path) -> None:
        chance = random.Random(1)
        texts = [re.findall(rb"[a-z]+", line.partition(b"\t")[2].lower())
                 for line in lines_of(sorted(passages.iterdir())[:1])]
        self.path = path
        self.similarities: dict[bytes, float] = {}
        with open(path, "wb") as file:
            for number in range(min(20_000, len(texts) // 4)):
                words = [word for text in texts[4 * number:4 * number + 4] for word in text]
                copy = list(words)
                for _ in range(chance.choice((1, 1, 2, 4, 5, 8, 16, 20, 30))):
                    copy[chance.randrange(len(copy))] = b"changed"
                file.write(b"a%d\t%s\nb%d\t%s\n"
                           % (number, b" ".join(words), number, b" ".join(copy)))
                self.similarities[b"b%d\ta%d\n" % (number, number)] = jaccard(words, copy)

    def are_found(self, out: Path) -> bool:
        """Prints the share found at each similarity. 99% are due from 0.95, and none below 0.5."""
        listed = set(lines_of(out.glob("part-*")))
        planted = Counter(int(20 * value) for value in self.similarities.values())
        found = Counter(int(20 * value) for pair, value in self.similarities.items()
                        if pair in listed)
        for step in sorted(planted):
            print(f"  from {step / 20:.2f}: {found[step]} of {planted[step]}")
        print(f"  other pairs: {len(listed) - found.total()}")
        return found[19] >= 0.99 * planted[19] > 0 and all(step >= 10 for step in found)


def check_command(work: str, ours: Command, paths: Paths, out: Path,
                  agrees: Callable[[Path], bool]) -> bool:
    """The first result must agree, and the others have its bytes."""
    sums = set()
    is_right = True
    for ranks, memory in ((1, "2G"), (3, "32M"), (16, "32M")):
        run_once(Command(f"{ours.line} --reducers 3 --memory {memory}", ranks), paths, out)
        is_right = is_right and (ranks > 1 or agrees(out))
        sums.add(subprocess.check_output("md5sum part-*", shell=True, cwd=out))
        shutil.rmtree(out)
    print(f"{work}: {'right' if is_right else 'WRONG'}, and"
          f" {'the same' if len(sums) == 1 else 'NOT THE SAME'} at 1, 3 and 16 ranks", flush=True)
    return is_right and len(sums) == 1


def check(row: Row, paths: Paths, memory: Path) -> bool:
    """A row that has no check passes."""
    if row.name == "dedup":
        planted = Planted(paths["passages"], paths.disk / "planted.tsv")
        ours = Command(f"{{mrmpi}} dedup '{planted.path}' {{out}}")
        return check_command(row.work, ours, paths, memory / "out", planted.are_found)
    if not (row.agrees and isinstance(row.ours, Command) and isinstance(row.theirs, Command)):
        return True
    theirs = memory / "theirs"
    run_once(row.theirs, paths, theirs)
    agrees = partial(row.agrees, theirs / "part-0")
    is_right = check_command(row.work, row.ours, paths, memory / "out", agrees)
    shutil.rmtree(theirs)
    return is_right
