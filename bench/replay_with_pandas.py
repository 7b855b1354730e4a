"""A replay as one would write it by hand: one process, and a loop over the slices. It prints its counts as JSON."""

import json
import sys

import numpy as np
import pandas as pd

script, export, start_offset, hold_back, period = sys.argv[1:]
start_offset, hold_back = pd.Timedelta(start_offset), pd.Timedelta(hold_back)
with open(script, encoding="utf-8") as source:
    code = compile(source.read(), script, "exec")
rows = pd.read_csv(export, index_col=0, parse_dates=True).set_axis(["value"], axis=1)


def run(x1):
    scope = {"x1": x1}
    exec(code, scope)
    return scope["y1"]


def between(table, start, end):
    return table.iloc[table.index.searchsorted(start) : table.index.searchsorted(end)]


first, last = rows.index[0], rows.index[-1]
ends = [*(pd.date_range(first, last, freq=period) + pd.Timedelta("1s")), last + pd.Timedelta("1s")]
parts = [
    between(run(between(rows, a - max(start_offset, hold_back), b)), a - hold_back, b - hold_back)
    for a, b in zip([first, *ends], ends)
]
written = pd.concat(parts)
truth = run(rows).reindex(written.index)
print(json.dumps({"written": len(written), "wrong": int((~np.isclose(written, truth)).sum())}))
