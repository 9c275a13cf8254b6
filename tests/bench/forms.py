"""Writes documents, as ids and texts, in each form that mrmpi reads."""

import csv
import html
import importlib
import json
from collections.abc import Callable
from pathlib import Path

Documents = list[tuple[str, str]]


def write_csv(documents: Documents, path: Path) -> None:
    with open(path, "w", newline="") as out:
        csv.writer(out).writerows([("id", "text"), *documents])


def write_jsonl(documents: Documents, path: Path) -> None:
    path.write_text("".join(json.dumps({"id": name, "text": text}) + "\n"
                            for name, text in documents))


def write_json(documents: Documents, path: Path) -> None:
    """An array on one line."""
    path.write_text(json.dumps([{"id": name, "text": text} for name, text in documents]))


def write_trec(documents: Documents, path: Path) -> None:
    path.write_text("".join(
        f"<DOC>\n<DOCNO> {name} </DOCNO>\n<TEXT>\n{html.escape(text, False)}\n</TEXT>\n</DOC>\n"
        for name, text in documents))


def write_wet(documents: Documents, path: Path) -> None:
    with open(path, "w", newline="") as out:
        for name, text in documents:
            out.write(f"WARC/1.0\r\nWARC-Type: conversion\r\nWARC-Target-URI: http://{name}\r\n"
                      f"WARC-Date: 2020-01-01T00:00:00Z\r\nWARC-Record-ID: {name}\r\n"
                      f"Content-Type: text/plain\r\nContent-Length: {len(text.encode())}\r\n\r\n"
                      f"{text}\r\n\r\n")


def write_parquet(documents: Documents, path: Path) -> None:
    """With pyarrow's defaults, which put a million rows in one row group."""
    names, texts = zip(*documents)
    table = importlib.import_module("pyarrow").table({"id": names, "text": texts})
    importlib.import_module("pyarrow.parquet").write_table(table, path)


WRITERS: dict[str, Callable[[Documents, Path], None]] = {
    "csv": write_csv,
    "jsonl": write_jsonl,
    "json": write_json,
    "trec": write_trec,
    "wet": write_wet,
    "parquet": write_parquet,
}
