"""Makes the MinHash signatures of `id<TAB>text` lines on two processes, and nothing more."""

import sys
from multiprocessing import Pool
from pathlib import Path

from datasketch import MinHash  # type: ignore


def shingles(line: bytes) -> list[bytes]:
    words = line.partition(b"\t")[2].lower().split()
    return [b" ".join(words[i:i + 5]) for i in range(max(len(words) - 4, 1))]


def sign(path: Path) -> int:
    with open(path, "rb") as lines:
        return sum(1 for _ in MinHash.generator(map(shingles, lines), num_perm=128))


if __name__ == "__main__":
    with Pool(2) as pool:
        print(sum(pool.map(sign, sorted(Path(sys.argv[1]).iterdir()), chunksize=1)))
