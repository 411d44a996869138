"""Reads a run of everything.yaml with pandas, pyarrow, fastparquet and DuckDB, and recomputes its figures."""

import json
import sys
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

run = Path(sys.argv[1])

for described in json.loads((run / "_manifest.json").read_text())["tables"]:
    folder = run / described["name"]
    columns = [(c["name"], c["type"]) for c in described["keys"] + described["columns"]]
    arrow = pq.read_table(folder)
    assert [(f.name, str(f.type)) for f in arrow.schema] == columns, arrow.schema
    assert arrow.num_rows == sum(part["rows"] for part in described["parts"]), folder
    assert duckdb.sql(f"FROM '{folder}/*.parquet'").to_arrow_table().to_pydict() == arrow.to_pydict(), folder
    assert pd.read_parquet(folder).shape == arrow.shape, folder
    fast = pd.read_parquet(folder, engine="fastparquet")
    assert pa.Table.from_pandas(fast, arrow.schema).to_pydict() == arrow.to_pydict(), folder
    for name, kind in columns:
        assert kind != "double" or not pc.any(pc.is_nan(arrow[name])).as_py(), f"{folder}: NaN in {name}"

metrics, summary, draws = (pd.read_parquet(run / name) for name in ("metrics", "summary", "sample_draws"))
assert set(summary.label) == {'naïve, "quoted"', "plain"}
assert summary.variable[summary.metric == "acceptance"].isna().all()
assert (draws.x3.isna() == (draws.d == 2)).all()

key = ["case", "sampler", "iteration", "metric", "variable"]
ours = summary.fillna({"variable": ""}).set_index(key).sort_index()
theirs = metrics.fillna({"variable": ""}).groupby(key).value.agg(["mean", "sem", "std", "median", "count"])
np.testing.assert_allclose(ours[["mean", "mcse", "sd", "median", "replicates"]], theirs, rtol=1e-10, atol=1e-14)

cell = ["case", "sampler", "replicate"]
means = draws.groupby(cell).x1.mean()
estimates = metrics.query("metric == 'estimate' and variable == 'x1' and iteration == 200").set_index(cell).value
assert len(means) == 2 * 4 * 2
np.testing.assert_allclose(estimates[means.index], means, rtol=1e-10)

# A filter makes DuckDB trust each page's minimum and maximum.
for where in ("sampler == 'raptor'", "value > 1", "replicate == 10", "d == 3"):
    count = duckdb.sql(f"SELECT count(*) FROM '{run}/metrics/*.parquet' WHERE {where}").fetchone()[0]
    assert count == len(metrics.query(where)) > 0, where
