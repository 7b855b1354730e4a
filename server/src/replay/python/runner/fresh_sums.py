"""Makes pandas work out each rolling window afresh, to show what its running sums have spoilt."""

from __future__ import annotations

import contextlib
import importlib
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

RUNNING_SUMS = ("roll_sum", "roll_mean", "roll_var", "roll_skew", "roll_kurt")
#: Readings added up by one call: about a second's work. A larger call keeps its running sums.
MOST_WORK = 2e8


@contextlib.contextmanager
def fresh_sums() -> Iterator[None]:
    try:
        kernels = importlib.import_module("pandas._libs.window.aggregations")
    except ImportError:
        kernels = None
    originals = {name: getattr(kernels, name) for name in RUNNING_SUMS if hasattr(kernels, name)}
    for name, kernel in originals.items():
        setattr(kernels, name, newest_first(kernel))
    try:
        yield
    finally:
        for name, kernel in originals.items():
            setattr(kernels, name, kernel)


def newest_first(kernel: Callable[..., np.ndarray]) -> Callable[..., np.ndarray]:
    """pandas carries a sum from one window to the next only where the windows move forward."""

    def run(values: np.ndarray, start: np.ndarray, end: np.ndarray, *rest: Any, **named: Any) -> np.ndarray:
        if (end - start).sum() > MOST_WORK:
            return kernel(values, start, end, *rest, **named)
        return kernel(values, start[::-1].copy(), end[::-1].copy(), *rest, **named)[::-1].copy()

    return run
