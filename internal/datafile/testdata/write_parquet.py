"""Writes the same small data into the current folder as pandas, DuckDB and fastparquet save it."""

import duckdb
import pandas as pd

frame = pd.DataFrame({"double": [0.1234567890123456, -2.125], "label": pd.Categorical(["a", "b"]), "flag": [True, False]})
frame["single"] = pd.Series([1.125, -2], dtype="float32")
frame["small"] = pd.Series([1, -2], dtype="int8")
frame["unsigned"] = pd.Series([1, 4_000_000_000], dtype="uint32")
frame["gap"] = pd.Series([1, None], dtype="Int64")
frame["day"] = pd.to_datetime(["2020-01-01", "2020-01-02"])
frame["nested"] = [[1, 2], []]
frame.to_parquet("pandas.parquet", row_group_size=1)
duckdb.sql("""
    COPY (SELECT *, single::DECIMAL(5, 3) AS short, single::DECIMAL(18, 3) AS long, short::DECIMAL(38, 10) AS huge FROM frame)
    TO 'duckdb.parquet' (COMPRESSION zstd)
""")

pd.DataFrame({"x": [1.5, -2], "time": pd.period_range("2020-01", periods=2, freq="M")}).to_parquet("times.parquet", data_page_version="2.0")
pd.DataFrame({"x": [1.5, -2], "time": pd.to_timedelta([1, 2], "D")}).to_parquet("fastparquet.parquet", engine="fastparquet", compression="LZ4")
