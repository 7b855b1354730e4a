"""Runs scripts on real pandas, over made-up readings round each clock change, and gives back what they write.

Reads a JSON list of jobs from standard input. Writes, for each, a result for spring and one for autumn.
"""

import contextlib
import functools
import io
import json
import re
import sys
import types
import warnings

import numpy as np
import pandas as pd

CLOCK_CHANGES = [pd.Timestamp("2026-03-29"), pd.Timestamp("2026-10-25")]


@functools.cache
def readings(name, centre, step, days, is_irregular):
    index = pd.date_range(centre - pd.Timedelta(days=days), centre + pd.Timedelta(days=days), freq=f"{step}min")
    random = np.random.default_rng(int(name[1:]))
    rows = np.arange(len(index))
    values = 50 + 25 * np.sin(rows / 9 + int(name[1:])) + random.uniform(-8, 8, len(index))
    values[rows % 61 > 54] = 0
    values[rows % 83 > 75] = 42
    frame = pd.DataFrame({"value": values}, index=pd.DatetimeIndex(index.to_numpy()))
    is_read = (np.random.default_rng(0).random(len(index)) < 0.7) & (rows % 150 > 14)
    return frame[is_read] if is_irregular else frame


def as_rows(output):
    frame = pd.DataFrame(output)
    index = frame.index.to_timestamp() if isinstance(frame.index, pd.PeriodIndex) else frame.index
    stamps = pd.to_datetime(index.get_level_values(0), utc=True)
    cells = json.loads(frame.to_json(orient="values", double_precision=7))
    return list(zip(((stamps - pd.Timestamp(0, tz="UTC")) // pd.Timedelta("1ms")).tolist(), cells))


def run(job, centre):
    scope = {"__name__": "__main__"}
    for name in set(re.findall(r"\bx\d\b", job["script"])) | {"x1", "x2"}:
        scope[name] = readings(name, centre, job["step"], job["days"], job["isIrregular"]).iloc[job["skip"] :].copy()
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            exec(job["script"], scope)
        return {"outputs": {name: as_rows(scope[name]) for name in scope if re.fullmatch(r"y\d+", name)}}
    except Exception as error:
        return {"raised": repr(error)}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sys.modules["plant"] = types.SimpleNamespace(smooth=lambda table: table)
    json.dump([[run(job, centre) for centre in CLOCK_CHANGES] for job in json.load(sys.stdin)], sys.stdout)
