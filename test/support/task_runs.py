"""Runs a task script on real pandas, for the tests that judge the analysis."""

import contextlib
import io
import re

import numpy as np
import pandas as pd

INPUTS = [f"x{number}" for number in range(1, 7)]


def healthy_readings(stamps, seed):
    """A column for each input, wandering between about 20 and 80."""
    random = np.random.default_rng(seed)
    rows = np.arange(len(stamps))[:, None]
    waves = [
        height * np.sin(rows / (length * random.uniform(1, 2, len(INPUTS))) + random.uniform(0, 6, len(INPUTS)))
        for height, length in ((12, 60), (8, 9), (4, 2))
    ]
    return pd.DataFrame(50 + sum(waves) + random.uniform(-4, 4, waves[0].shape), stamps, INPUTS)


def variables_after(script, readings):
    """`script` is text or compiled code."""
    text = script if isinstance(script, str) else None
    used = [name for name in readings if text is None or name in text]
    scope = {"__name__": "__main__", **{name: readings[name].to_frame("value").copy() for name in used}}
    with contextlib.redirect_stdout(io.StringIO()):
        exec(script, scope)
    return scope


def outputs_in(scope):
    return {name: value for name, value in scope.items() if re.fullmatch(r"y\d+", name)}
