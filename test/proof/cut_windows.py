"""Runs scripts on real pandas over windows cut from the data, and compares each with one run over all of it.

Reads a JSON list of trials from standard input and writes a JSON list of results. Durations are milliseconds.
"""

import contextlib
import io
import json
import sys
import warnings

import numpy as np
import pandas as pd

MILLISECOND = pd.Timedelta("1ms")
MINUTE = pd.Timedelta("1min")
DAY = pd.Timedelta("1D")
CLOCK_CHANGES = [pd.Timestamp("2026-03-29 01:00"), pd.Timestamp("2026-10-25 01:00")]


def make_inputs(trial, random, centre, margin):
    start = (centre - margin).floor("D") + 7 * 60 * MINUTE
    minutes = int(2 * margin / MINUTE)
    gaps = trial["gaps"]
    steps = np.cumsum(random.choice(gaps, minutes // min(gaps)))
    index = start + pd.to_timedelta(steps[steps < minutes], unit="min")
    index = pd.DatetimeIndex(index).as_unit("ns")
    return {name: pd.DataFrame({"value": random.uniform(20, 80, len(index))}, index=index) for name in ("x1", "x2")}


def written(code, inputs, start=pd.Timestamp.min, end=pd.Timestamp.max):
    scope = {name: frame[(frame.index >= start) & (frame.index < end)].copy() for name, frame in inputs.items()}
    scope["__name__"] = "__main__"
    with contextlib.redirect_stdout(io.StringIO()):
        exec(code, scope)
    values = pd.DataFrame(scope["y1"]).astype(float).replace([np.inf, -np.inf], np.nan).sum(axis=1, min_count=1)
    stamps = pd.DatetimeIndex(values.index).as_unit("ns")
    values.index = stamps.tz_convert(None) if stamps.tz else stamps
    # A NaN is not written, so it does not displace an earlier value with the same stamp.
    values = values.dropna()
    return values[~values.index.duplicated(keep="last")]


def differing_between(whole, part, start, end):
    whole, part = whole.align(part)
    stamps = whole.index[~((whole - part).abs() <= 1e-5 * (1 + whole.abs()))]
    return stamps[(stamps >= start) & (stamps < end)]


def judge(trial):
    random = np.random.default_rng(trial["seed"])
    history, future = (pd.Timedelta(milliseconds=trial[side]) for side in ("history", "future"))
    centre = CLOCK_CHANGES[trial["seed"] % 2]
    inputs = make_inputs(trial, random, centre, 4 * DAY + 2 * (history + future))
    code = compile(trial["script"], "script", "exec")
    whole = written(code, inputs)
    rows = inputs["x1"].index

    def differing(part):
        # The run over all the data has edges too, and is no reference there.
        return differing_between(whole, part, rows[0] + history, rows[-1] - future)

    if trial["everyCut"]:
        cuts = rows[(rows >= centre - DAY) & (rows < centre + DAY / 4)]
    else:
        spread = max(DAY, history, future)
        near = rows[(rows >= centre - spread) & (rows < centre + spread)]
        cuts = [near[at] + random.integers(2) * MINUTE / 2 for at in random.integers(len(near), size=trial["cuts"])]

    seen = {"history": pd.Timedelta(0), "future": pd.Timedelta(0)}
    for cut in cuts:
        late = differing(written(code, inputs, start=cut))
        early = differing(written(code, inputs, end=cut))
        if len(late) and late.max() >= cut + history:
            return {"wrong": f"reading from {cut} changes the value at {late.max()}"}
        if len(early) and early.min() < cut - future:
            return {"wrong": f"reading up to {cut} changes the value at {early.min()}"}
        if len(late):
            seen["history"] = max(seen["history"], late.max() - cut)
        if len(early):
            seen["future"] = max(seen["future"], cut - early.min())

    for cut in cuts[:3]:
        end = cut + random.integers(240, 600) * MINUTE
        stamps = differing(written(code, inputs, cut - history, end + future))
        inside = stamps[(stamps >= cut) & (stamps < end)]
        if len(inside):
            return {"wrong": f"a run that writes from {cut} to {end} changes the value at {inside[0]}"}

    # The shortest run of all, which a script that expects several rows fails.
    for cut in cuts[:2]:
        for stamp in whole.index[(whole.index >= cut) & (whole.index <= rows[-1] - future)][:1]:
            try:
                is_wrong = stamp in differing(written(code, inputs, stamp - history, stamp + future + MILLISECOND))
            except Exception as error:
                return {"wrong": f"a run that writes only {stamp} raises {error!r}"}
            if is_wrong:
                return {"wrong": f"a run that writes only {stamp} changes it"}
    return {"compared": len(whole), **{side: span / pd.Timedelta(milliseconds=1) for side, span in seen.items()}}


def attempt(trial):
    try:
        return judge(trial)
    except Exception as error:
        return {"raised": repr(error)}


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    json.dump([attempt(trial) for trial in json.load(sys.stdin)], sys.stdout)
