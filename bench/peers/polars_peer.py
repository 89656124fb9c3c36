"""Polars through its Python binding. The twin of polars_peer.js, for x86.

With no arguments it serves a job. With INPUT OUTPUT QUERY it filters one file into another.
"""

import functools
import json
import operator
import pathlib
import sys

import polars as pl

import harness


def load(path):
    return pl.scan_ipc(path).collect().rechunk()


def expression(call):
    method = operator.attrgetter(call["method"])(pl.col(call["column"]))
    return method(*json.loads(call["arguments"])).alias(call["name"])


def forms(case, table, keys, threads):
    def context_of(query):
        rows = table.lazy().with_columns(map(expression, query["calls"])) if query["calls"] else table
        return pl.SQLContext({"t": rows} if keys is None else {"t": rows, "k": keys})

    def run(context, sql, engine):
        frame = context.execute(sql).collect(engine=engine)
        return frame.item() if case["counts"] else frame

    return [
        functools.partial(run, context_of(query), query["sql"], engine)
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
