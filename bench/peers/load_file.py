"""load_file.py INPUT OUTPUT: saves a file as an Arrow IPC file of one batch."""

import pathlib
import sys

import pyarrow as pa
import pyarrow.csv
import pyarrow.feather
import pyarrow.json
import pyarrow.parquet

READERS = {
    ".csv": pyarrow.csv.read_csv,
    ".jsonl": pyarrow.json.read_json,
    ".parquet": pyarrow.parquet.read_table,
    ".arrow": pyarrow.feather.read_table,
    ".feather": pyarrow.feather.read_table,
}

source, target = sys.argv[1:]
read = READERS.get(pathlib.Path(source).suffix.lower())
if read is None:
    sys.exit(f"The file's name must end in one of {', '.join(READERS)}.")
try:
    table = read(source).unify_dictionaries().combine_chunks()
except (pa.ArrowException, OSError) as error:
    sys.exit(str(error))
if len(table.to_batches()) != 1 or len(table) == 0:
    sys.exit("The file must have rows, and under 2 GB of text in each column.")
with pa.ipc.new_file(target, table.schema) as writer:
    writer.write_table(table)
