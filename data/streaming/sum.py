#!/usr/bin/env python3
"""Adds up the counts of each key. Its input is sorted by key."""

import sys
from itertools import groupby

pairs = (line.split("\t") for line in sys.stdin)
for key, group in groupby(pairs, key=lambda pair: pair[0]):
    print(f"{key}\t{sum(int(count) for _, count in group)}")
