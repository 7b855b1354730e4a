"""Turns what a script assigned into timestamps and numbers."""

from __future__ import annotations

import hashlib
import math
import numbers
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import pandas as pd


class OutputError(Exception):
    """An output that Stream could not write."""


class Column(NamedTuple):
    output: str
    #: Empty for a Series.
    label: str
    #: Microseconds in UTC.
    stamps: np.ndarray
    values: np.ndarray
    #: For text: the code that stands for each.
    codes: dict[str, float]


def columns_of(name: str, output: Any) -> Iterator[Column]:
    if not isinstance(output, (pd.Series, pd.DataFrame)):
        kind = type(output).__name__
        raise OutputError(f"{name} is of type {kind}, which has no timestamps. Make it a Series or a DataFrame.")
    cells = output.to_numpy()
    if cells.size == 0:
        return
    stamps = stamps_of(name, output.index)
    table = cells.reshape(len(stamps), -1)
    seen: set[str] = set()
    for at, label in enumerate(output.columns.tolist() if output.ndim == 2 else [""]):
        label = f"{label} ({len(seen) + 1})" if str(label) in seen else str(label)
        seen.add(label)
        if table.dtype.kind in "biuf":
            yield Column(name, label, stamps, table[:, at], {})
        else:
            yield Column(name, label, stamps, *as_numbers(output.iloc[:, at] if output.ndim == 2 else output))


def stamps_of(name: str, index: Any) -> np.ndarray:
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    if not isinstance(index, pd.DatetimeIndex):
        if index.inferred_type not in ("datetime64", "datetime", "date"):
            raise OutputError(f"{name} has no timestamps: its index holds {index.inferred_type} values.")
        index = pd.to_datetime(index, utc=True)
    # `values` is in UTC whatever the zone.
    return index.values.astype("datetime64[us]").view("int64")


def as_numbers(column: Any) -> tuple[np.ndarray, dict[str, float]]:
    """What is not a number is compared as text, by a code that is the same in every run."""
    if column.dtype.kind in "biuf":
        return column.to_numpy(dtype=float, na_value=np.nan), {}
    codes: dict[str, float] = {}

    def as_number(value: object) -> float:
        if isinstance(value, (numbers.Real, np.bool_)):
            return float(value)
        text = str(value)
        if text not in codes:
            codes[text] = int(hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12], 16)
        return codes[text]

    values = [math.nan if is_blank else as_number(value) for value, is_blank in zip(column, column.isna())]
    return np.array(values, dtype=float), codes
