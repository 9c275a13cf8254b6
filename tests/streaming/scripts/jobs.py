"""The mappers and reducers of the streaming tests. The argument names one."""

import itertools
import os
import sys


def groups():
    rows = (line.rstrip("\n").split("\t") for line in sys.stdin)
    return itertools.groupby(rows, key=lambda row: row[0])


def words():
    for line in sys.stdin:
        for word in line.split():
            print(word, 1, sep="\t")


def total():
    for word, rows in groups():
        print(word, sum(int(row[1]) for row in rows), sep="\t")


def postings():
    name = os.path.basename(os.environ["mapreduce_map_input_file"])
    for line in sys.stdin:
        for word in line.split():
            print(word, name, sep="\t")


def join():
    for word, rows in groups():
        print(word, ",".join(row[-1] for row in rows), sep="\t")


def lengths():
    for line in sys.stdin:
        first, *rest = line.split()
        print(first[:2], len(line), rest[0], sep="\t")


globals()[sys.argv[1]]()
