"""wordcount on Polars with 2 threads, for a flat folder: polars_peer.py INPUT OUTPUT"""

import os
import sys

os.environ["POLARS_MAX_THREADS"] = "2"

import polars  # type: ignore[import]  # noqa: E402

folder, out = sys.argv[1:]
# No line has this separator, so each is one field.
lines = polars.scan_csv(f"{folder}/*", has_header=False, separator="\x01", quote_char=None,
                        schema={"line": polars.String}, truncate_ragged_lines=True)
words = lines.select(polars.col("line").str.replace_many(list("\t\v\f\r"), " ").str.split(" "))
counts = words.explode("line").filter(polars.col("line") != "").group_by("line").len()
counts.sort("line").sink_csv(f"{out}/part-0", include_header=False, separator="\t",
                             quote_style="never")
