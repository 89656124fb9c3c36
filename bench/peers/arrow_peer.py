"""Arrow C++, through pyarrow's compute kernels. Threads filter slices of the table."""

import functools
from concurrent.futures import ThreadPoolExecutor

import pyarrow as pa
import pyarrow.compute as pc

import harness

# Up to this many numbers, ORed equalities beat is_in.
FEW_VALUES = 4
# Slices that stay in cache win when many rows are kept, and lose when few are.
CACHED_ROWS = 131_072

COMPARISONS = {
    "=": pc.equal,
    "!=": pc.not_equal,
    "<": pc.less,
    "<=": pc.less_equal,
    ">": pc.greater,
    ">=": pc.greater_equal,
}

# What a case's own spelling may call.
FUNCTIONS = vars(pc) | {"array": pa.array}


def load(path):
    with pa.OSFile(path) as file:
        return pa.ipc.open_file(file).get_batch(0)


def where(term, column):
    if pa.types.is_dictionary(column.type):
        return where(term, column.dictionary).take(column.indices)
    operator = term["operator"]
    if operator == "contains":
        return pc.match_substring(column, term["values"][0])
    values = pa.array(term["values"]).cast(column.type)
    if operator == "in" and len(values) <= FEW_VALUES and pa.types.is_primitive(column.type):
        return functools.reduce(pc.or_, (pc.equal(column, value) for value in values))
    if operator == "in":
        return pc.is_in(column, values)
    if operator == "not in":
        return pc.and_not(column.is_valid(), pc.is_in(column, values))
    return COMPARISONS[operator](column, values[0])


@functools.cache
def compiled(spelling):
    return compile(spelling, "<case>", "eval")


def mask(term, rows, keys):
    if "arrow" in term:
        code = compiled(term["arrow"][0])
        columns = {name: rows[name] for name in code.co_names if name in rows.schema.names}
        return eval(code, FUNCTIONS, columns)
    if keys is None:
        return where(term, rows[term["column"]])
    found = pc.is_in(rows[term["columns"][0]], keys[term["columns"][0]])
    return pc.invert(found) if term["exclude"] else found


def forms(case, table, keys, threads):
    pa.set_cpu_count(threads)
    first = case["terms"][0]

    def on_slice(rows):
        kept = functools.reduce(pc.and_, (mask(term, rows, keys) for term in case["terms"]))
        if case["counts"]:
            return kept.true_count
        return (rows.select(case["columns"]) if case["columns"] else rows).filter(kept)

    def by_kernels(size=-(-len(table) // threads)):
        parts = list(pool.map(on_slice, (table.slice(i, size) for i in range(0, len(table), size))))
        return sum(parts) if case["counts"] else pa.Table.from_batches(parts)

    def by_join():
        return pa.table(table).join(
            pa.table(keys.select(first["columns"])),
            first["columns"],
            join_type="left anti" if first["exclude"] else "left semi",
            use_threads=threads > 1,
        )

    pool = ThreadPoolExecutor(threads)
    if keys is None:
        return [by_kernels, lambda: by_kernels(CACHED_ROWS)]
    return [by_join] if len(first["columns"]) > 1 else [by_kernels, by_join]


harness.serve("ARROW", f"{pa.cpp_version} (pyarrow)", load, forms)
