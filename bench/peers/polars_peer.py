"""Polars through its Python binding. The twin of polars_peer.js, for x86.

With no arguments it serves a job. With INPUT OUTPUT QUERY it filters one file into another.
"""

import functools
import pathlib
import sys

import polars as pl

import harness


def load(path):
    return pl.scan_ipc(path).collect().rechunk()


def forms(case, table, keys, threads):
    context = pl.SQLContext({"t": table} if keys is None else {"t": table, "k": keys})

    def run(query, engine):
        frame = context.execute(query).collect(engine=engine)
        return frame.item() if case["counts"] else frame

    return [
        functools.partial(run, query, engine)
        for query in case["queries"]
        for engine in ("in-memory", "streaming")
    ]


def filter_file(source, target, query):
    scan, sink = {
        ".csv": (pl.scan_csv, pl.LazyFrame.sink_csv),
        ".jsonl": (pl.scan_ndjson, pl.LazyFrame.sink_ndjson),
        ".arrow": (pl.scan_ipc, pl.LazyFrame.sink_ipc),
        ".parquet": (
            pl.scan_parquet,
            functools.partial(pl.LazyFrame.sink_parquet, compression="snappy"),
        ),
    }[pathlib.Path(source).suffix]
    sink(pl.SQLContext({"t": scan(source)}).execute(query), target)


if len(sys.argv) > 1:
    filter_file(*sys.argv[1:])
else:
    harness.serve("POLARS", f"{pl.__version__} (Python)", load, forms)
