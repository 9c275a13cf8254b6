"""write_parquet.py JSONL PARQUET [OPTION=JSON...]: a table of the lines, written by pyarrow.

{"decimal": TEXT} and {"uuid": TEXT} stand for values of those types.
"""
import decimal
import json
import sys
import uuid

import pyarrow
import pyarrow.parquet


def typed(value):
    if "decimal" in value:
        return decimal.Decimal(value["decimal"])
    return uuid.UUID(value["uuid"]) if "uuid" in value else value


with open(sys.argv[1], encoding="utf-8") as lines:
    rows = [json.loads(line, object_hook=typed) for line in lines]
options = {name: json.loads(value) for name, value in (word.split("=") for word in sys.argv[3:])}
pyarrow.parquet.write_table(pyarrow.Table.from_pylist(rows), sys.argv[2], **options)
