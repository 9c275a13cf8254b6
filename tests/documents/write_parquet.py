"""write_parquet.py JSONL PARQUET [OPTION=JSON...]: a table of the lines, written by pyarrow."""
import json
import sys

import pyarrow
import pyarrow.parquet

with open(sys.argv[1], encoding="utf-8") as lines:
    rows = [json.loads(line) for line in lines]
options = {name: json.loads(value) for name, value in (word.split("=") for word in sys.argv[3:])}
pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), sys.argv[2], **options)
