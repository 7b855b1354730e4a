"""Runs scripts in slices across one spell of trouble at a time, and compares with one run over all the data.

Each slice reads just the reach that the analysis states. Durations are milliseconds.
"""

import re

import numpy as np
import pandas as pd
from task_runs import INPUTS, healthy_readings, outputs_in, variables_after

MILLISECOND = pd.Timedelta("1ms")
# The spell ends at midnight, so that it empties whole bins of any width.
SPELL_END = pd.Timestamp("2026-03-17")
MOST_ROWS = 12_000
SLICES = 12
BURST_ROWS = 2000
# Of the range of an output's healthy values.
TOLERANCE = 0.02


def written(code, readings):
    """The finite numbers, or the texts, as a Series for each column of each output."""
    columns = {}
    for name, output in outputs_in(variables_after(code, readings)).items():
        for label, column in pd.DataFrame(output).items():
            values = column.dropna()
            if pd.api.types.is_numeric_dtype(values):
                values = values.astype(float)[np.isfinite(values.astype(float))]
            else:
                values = values.astype(str)
            values.index = pd.to_datetime(values.index, utc=True).tz_localize(None)
            columns[name, label] = values[~values.index.duplicated(keep="last")]
    return columns


def within(rows, start, end):
    return rows[(rows.index >= start) & (rows.index < end)]


def are_close(right, got, healthy_range):
    if right.dtype != float or got.dtype != float:
        return right.astype(object) == got.astype(object)
    return (right - got).abs() <= TOLERANCE * np.maximum(healthy_range, right.abs() / 10) + 1e-8


class Trial:
    def __init__(self, given):
        self.given, self.random = given, np.random.default_rng(given["seed"])
        self.code = compile(given["text"], "script", "exec")
        self.inputs = [name for name in INPUTS if re.search(rf"\b{name}\b", given["text"])]
        self.history, self.future = given["history"] * MILLISECOND, given["future"] * MILLISECOND
        reach = self.history + self.future
        self.gap = (given.get("interval") or given.get("maxGap") or max(reach / MILLISECOND / 60, 5000)) * MILLISECOND
        # The spell outlasts the reach, and the slices stay that far from both ends of the data.
        self.unit = max(reach, 12 * self.gap)
        self.spell = (SPELL_END - 2.5 * self.unit, SPELL_END)
        self.judged = (self.spell[0] - self.unit / 2, SPELL_END + 1.5 * self.unit)

    def stamps(self):
        start, end = self.judged[0] - 2.5 * self.unit, self.judged[1] + 2 * self.unit
        if self.given.get("interval"):
            return pd.date_range(start.floor(self.gap), end, freq=self.gap)
        steps = self.random.uniform(0.3, 0.99, int(2 * (end - start) / self.gap)).cumsum()
        stamps = pd.DatetimeIndex(start + steps * self.gap).floor("ms")
        return stamps[stamps < end]

    def troubles(self, healthy):
        """Each as its name and its readings."""
        during = healthy.index.isin(within(healthy, *self.spell).index)
        yield "healthy", healthy
        yield "stuck", healthy.mask(pd.Series(during, healthy.index), healthy[during].iloc[0], axis=1)
        for names in dict.fromkeys([tuple(self.inputs), *((name,) for name in self.inputs)]):
            for trouble, value in (("zero", 0.0), ("negative", -0.05)):
                readings = healthy.copy()
                readings.loc[during, list(names)] = value
                yield trouble, readings
        # An interval or a max-gap is the author's word on how the rows come.
        if self.given.get("interval"):
            return
        if not self.given.get("maxGap"):
            yield "outage", healthy[~during]
        burst = pd.date_range(self.spell[0].ceil("ms"), periods=BURST_ROWS, freq=MILLISECOND).difference(healthy.index)
        yield "burst", pd.concat([healthy, healthy_readings(burst, 0)[self.inputs] + 40]).sort_index()

    def in_slices(self, readings, cuts):
        parts = {}
        for start, end in zip(cuts, cuts[1:]):
            rows = within(readings, start - self.history, end + self.future)
            try:
                columns = written(self.code, rows) if len(rows) else {}
            except Exception:
                continue  # A run that raises writes nothing.
            for key, values in columns.items():
                parts.setdefault(key, []).append(within(values, start, end))
        return {key: pd.concat(values) for key, values in parts.items()}

    def count_wrong(self, readings, cuts, ranges):
        """How many values are different, missing or extra."""
        try:
            whole = {key: within(values, cuts[0], cuts[-1]) for key, values in written(self.code, readings).items()}
        except Exception:
            return 0  # There is nothing to compare with.
        sliced, wrong = self.in_slices(readings, cuts), 0
        for key in whole.keys() | sliced.keys():
            right, got = (columns.get(key, readings.iloc[:0, 0]) for columns in (whole, sliced))
            wrong += int((~are_close(*right.align(got), ranges.get(key, 1))).sum())
        return wrong

    def breaking_troubles(self):
        if not self.inputs or 10 * self.unit / self.gap > MOST_ROWS:
            return None
        healthy = healthy_readings(self.stamps(), self.given["seed"])[self.inputs]
        try:
            columns = written(self.code, healthy)
        except Exception:
            return None
        ranges = {key: np.ptp(values) for key, values in columns.items() if len(values) and values.dtype == float}
        # One cut falls in each equal part, so that no stretch of the spell goes uncut.
        shares = (np.arange(SLICES + 1) + self.random.uniform(0, 1, SLICES + 1)) / (SLICES + 1)
        cuts = pd.DatetimeIndex(self.judged[0] + shares * (self.judged[1] - self.judged[0])).floor("s")
        # This slice is the first that reads nothing from before the spell, nor the burst.
        cuts = cuts.union([(self.spell[0] + self.history).ceil("s") + BURST_ROWS * MILLISECOND])
        # The weight that a decaying filter leaves out can tip a threshold now and then.
        judged = sum(len(within(values, *self.judged)) for values in columns.values())
        excused = 0.02 * judged if self.given["isApproximate"] else 0
        broken = (name for name, rows in self.troubles(healthy) if self.count_wrong(rows, cuts, ranges) > excused)
        return list(dict.fromkeys(broken))


def breaking_troubles(trials):
    """For each trial, the troubles in which it writes a wrong value, or None if it cannot be tried."""
    return [Trial(given).breaking_troubles() for given in trials]
