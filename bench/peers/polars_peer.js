// Polars through its Node.js binding. The twin of polars_peer.py, for Arm.
// With no arguments it serves a job. With INPUT OUTPUT QUERY it filters one file into another.
const fs = require("node:fs");
const pl = require("nodejs-polars");

const WANTED_RUNS = 5;
const FAR_BEHIND = 2;

require("node:v8").setFlagsFromString("--expose-gc");
const gc = require("node:vm").runInNewContext("gc");

/** A frame is freed by a finalizer. Running it lets Polars reuse the memory, as it would in Python. */
async function freeFrames() {
  gc();
  await new Promise(setImmediate);
}

/** Repeats work by the rule in Budget.java. Freeing its result is not timed. */
async function medianOf(work, budget, hopeless) {
  const times = [];
  const start = performance.now();
  let rows;
  do {
    const before = performance.now();
    rows = work();
    times.push(performance.now() - before);
    await freeFrames();
  } while (
    performance.now() - start < (times.length < WANTED_RUNS ? budget.mostMillis : budget.millis) &&
    (times.length < 2 || Math.min(...times) < hopeless)
  );
  const warm = times.slice(times.length >> 1).sort((a, b) => a - b);
  return { millis: warm[(warm.length - 1) >> 1], rows };
}

async function fastest(ways, budget) {
  let best = { millis: Infinity };
  for (const work of ways) {
    const timing = await medianOf(work, budget, FAR_BEHIND * best.millis);
    if ((best.rows ?? timing.rows) !== timing.rows) throw new Error(`Its forms keep ${best.rows} and ${timing.rows} rows`);
    if (timing.millis < best.millis) best = timing;
  }
  return best;
}

/** The binding returns a query's error inside the frame, where it should throw it. */
function plan(context, query) {
  const frame = context.execute(query);
  if (frame._ldf instanceof Error) throw frame._ldf;
  return frame;
}

/** A call names its method as Python does. */
function expression(call) {
  const [namespace, method] = call.method.replace(/_(.)/g, (_, letter) => letter.toUpperCase()).split(".");
  return pl.col(call.column)[namespace][method](...JSON.parse(call.arguments)).alias(call.name);
}

function forms(task, table, keys) {
  const rowsOf = (frame) => (task.counts ? Number(frame.row(0)[0]) : frame.height);
  return task.queries.flatMap(({ sql, calls }) => {
    const t = calls.length ? table.lazy().withColumns(...calls.map(expression)) : table;
    const context = pl.SQLContext(keys ? { t, k: keys } : { t });
    return ["in-memory", "streaming"].map((engine) => () => rowsOf(plan(context, sql).collectSync({ engine })));
  });
}

async function serve() {
  const job = JSON.parse(fs.readFileSync(0, "utf8"));
  let loaded = new Map();
  const load = (path) => loaded.get(path) ?? loaded.set(path, pl.scanIPC(path).collectSync().rechunk()).get(path);
  for (const task of job.cases) {
    if (!loaded.has(task.table)) loaded = new Map();
    for (const threads of task.threads) {
      try {
        const best = await fastest(forms(task, load(task.table), task.keys && load(task.keys)), task.budget);
        const version = `nodejs-polars ${pl.version}`;
        console.log(JSON.stringify({ name: task.name, engine: "POLARS", version, threads, ...best, extras: {} }));
      } catch (error) {
        console.error(`POLARS failed on ${task.name}: ${error.message}`);
      }
    }
  }
}

function filterFile(source, target, query) {
  const [scan, sink] = {
    csv: [pl.scanCSV, (rows) => rows.sinkCSV(target)],
    jsonl: [pl.scanJson, (rows) => rows.sinkNdJson(target)],
    arrow: [pl.scanIPC, (rows) => rows.sinkIpc(target)],
    parquet: [pl.scanParquet, (rows) => rows.sinkParquet(target, { compression: "snappy" })],
  }[source.split(".").pop()];
  sink(plan(pl.SQLContext({ t: scan(source) }), query)).collectSync({ engine: "streaming" });
}

if (process.argv.length > 2) filterFile(...process.argv.slice(2));
else serve();
