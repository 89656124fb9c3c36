"""Reads a job from standard input, times its cases, and prints each result as a line of JSON."""

import functools
import json
import math
import statistics
import sys
import time

WANTED_RUNS = 5
FAR_BEHIND = 2


def median_of(work, budget, hopeless):
    """Repeats work by the rule in Budget.java. Freeing its result is not timed."""
    times = []
    start = time.perf_counter()
    while True:
        before = time.perf_counter()
        result = work()
        times.append((time.perf_counter() - before) * 1000)
        rows = result if isinstance(result, int) else len(result)
        del result
        spent = (time.perf_counter() - start) * 1000 >= budget["mostMillis" if len(times) < WANTED_RUNS else "millis"]
        if spent or (len(times) >= 2 and min(times) >= hopeless):
            return statistics.median_low(times[len(times) // 2 :]), rows


def fastest(ways, budget):
    best, kept = math.inf, None
    for way in ways:
        millis, rows = median_of(way, budget, FAR_BEHIND * best)
        if kept not in (None, rows):
            raise ValueError(f"Its forms keep {kept} and {rows} rows")
        best, kept = min(best, millis), rows
    return best, kept


def serve(engine, version, load, forms):
    """forms(case, table, keys, threads) lists the ways to run a case. The fastest counts."""
    job = json.load(sys.stdin)
    load_table = functools.lru_cache(maxsize=1)(load)
    load_keys = functools.lru_cache(maxsize=None)(load)
    for case in job["cases"]:
        for threads in case["threads"]:
            try:
                keys = load_keys(case["keys"]) if "keys" in case else None
                ways = forms(case, load_table(case["table"]), keys, threads)
                millis, rows = fastest(ways, case["budget"])
            except Exception as error:
                print(f"{engine} failed on {case['name']}: {error}", file=sys.stderr)
                continue
            result = dict(name=case["name"], engine=engine, version=version, threads=threads)
            print(json.dumps(result | dict(millis=millis, rows=rows, extras={})), flush=True)
