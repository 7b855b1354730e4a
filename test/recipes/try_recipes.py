"""Runs each recipe on real pandas, in one run and in many, and compares what it writes with plain Python."""

import math
from datetime import datetime, timedelta

import pandas as pd
import plain_python
from plant import CLOCK_CHANGES, DAY, HOUR, MINUTE, grid_rows, hourly_totals, steps
from task_runs import outputs_in, variables_after

TAGS = {
    "time-weighted-mean": ["level", "status"],
    "counter-with-rollover": ["count"],
    "run-hours-and-starts": ["power"],
    "smoothed-ratio": ["power", "flow"],
}


def trials(name, interval):
    """The rows, and the times at which runs end. Runs are shortest where a day, a month or a year is longest."""
    if interval is None:
        ends = steps(datetime(2026, 3, 25), datetime(2027, 4, 9), 23 * DAY + 7 * MINUTE)
        for last_hour in (datetime(2026, 11, 1), datetime(2027, 3, 31, 23)):
            ends += steps(last_hour - HOUR, last_hour + 3 * HOUR, HOUR)
        yield hourly_totals(), sorted(ends)
        return
    for change in CLOCK_CHANGES:
        ends = steps(change - 21 * HOUR, change + 46 * HOUR, 187 * MINUTE)
        ends += steps(change - HOUR, change + 9 * HOUR, 47.5 * MINUTE)
        yield grid_rows(change, timedelta(milliseconds=interval), TAGS.get(name, ["level"])), sorted(ends)


def written(code, readings, start, end):
    values = {}
    for name, output in outputs_in(variables_after(code, readings)).items():
        stamps = output.index.tz_convert(None) if output.index.tz else output.index
        kept = (stamps >= start) & (stamps < end) & output.notna().to_numpy()
        values.update(zip(((name, stamp) for stamp in stamps[kept].to_pydatetime()), output[kept].tolist()))
    return values


def written_in_runs(code, readings, ends, start_offset, hold_back):
    values = {}
    for last, end in zip(ends, ends[1:]):
        read = readings[(readings.index >= last - max(start_offset, hold_back)) & (readings.index < end)]
        if len(read):
            values.update(written(code, read, last - hold_back, end - hold_back))
    return values


def due(truth, ends, hold_back):
    start, end = ends[0] - hold_back, ends[-1] - hold_back
    return {(name, stamp): value for name, stamp, value in truth if start <= stamp < end}


def first_difference(actual, expected):
    for key in sorted(actual.keys() | expected.keys()):
        if not math.isclose(actual.get(key, math.nan), expected.get(key, math.nan), rel_tol=1e-9, abs_tol=1e-9):
            return f"{key[0]} at {key[1]} is {actual.get(key)}, not {expected.get(key)}"
    return None


def try_recipe(job):
    code = compile(job["script"], job["name"], "exec")
    start_offset, hold_back = (timedelta(milliseconds=job[key]) for key in ("startOffset", "holdBack"))
    reference = getattr(plain_python, job["name"].replace("-", "_"))
    result = {"compared": 0, "fromPlainPython": None, "inRuns": None, "withHalfTheOffsets": None}
    for rows, ends in trials(job["name"], job["interval"]):
        readings = pd.DataFrame(rows, columns=["time", "x1", "x2"][: len(rows[0])]).set_index("time")
        truth = list(reference(rows))
        expected = due(truth, ends, hold_back)
        whole = written(code, readings, ends[0] - hold_back, ends[-1] - hold_back)
        result["compared"] += len(expected)
        result["fromPlainPython"] = result["fromPlainPython"] or first_difference(whole, expected)
        result["inRuns"] = result["inRuns"] or first_difference(
            written_in_runs(code, readings, ends, start_offset, hold_back), whole
        )
        result["withHalfTheOffsets"] = result["withHalfTheOffsets"] or first_difference(
            written_in_runs(code, readings, ends, start_offset / 2, hold_back / 2), due(truth, ends, hold_back / 2)
        )
    return result


def try_all(jobs):
    return {job["name"]: try_recipe(job) for job in jobs}
