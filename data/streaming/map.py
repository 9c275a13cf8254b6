#!/usr/bin/env python3
"""Prints each word's length as a key, with a count of one."""

import re
import sys

for line in sys.stdin:
    for word in re.findall(r"\w+", line):
        print(f"{len(word):02}\t1")
