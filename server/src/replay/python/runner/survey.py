"""Watches a real run, to see what the script compares its readings with, and whether each test went both ways."""

from __future__ import annotations

import builtins
import contextlib
import operator
import os
import sys
from collections.abc import Callable, Iterator
from importlib.machinery import SourceFileLoader
from importlib.util import decode_source
from typing import Any

import numpy as np
import pandas as pd

from .comparisons import HOOK, Instrumenter, Place
from .own_modules import is_own
from .script import Rows, Script, Setup

SAMPLE_SIZE = 400
LONGEST_LIST = 20
NUMBERS = (int, float, np.integer, np.floating)
ARRAYS = (np.ndarray, pd.Series, pd.DataFrame)


class Test:
    """What one comparison has seen."""

    def __init__(self, place: Place, name: str) -> None:
        self.place = place
        self.name = name
        self.compare = getattr(operator, name)
        self.outcomes: set[bool] = set()
        self.sides: tuple[list[float], list[float]] = ([], [])
        self.is_count = True

    def see(self, left: Any, right: Any) -> None:
        is_sampling = len(self.sides[0]) < SAMPLE_SIZE
        if isinstance(left, NUMBERS) and isinstance(right, NUMBERS):
            # A blank fails every test, which is no sign that the readings crossed anything.
            if abs(left) < np.inf and abs(right) < np.inf:
                self.outcomes.add(bool(self.compare(left, right)))
                if is_sampling:
                    self.is_count &= not isinstance(left - right, (float, np.floating))
                    self.sides[0].append(float(left))
                    self.sides[1].append(float(right))
        elif (is_sampling or len(self.outcomes) < 2) and is_numeric(left) and is_numeric(right):
            with contextlib.suppress(TypeError, ValueError):
                both = np.array(np.broadcast_arrays(np.squeeze(left), np.squeeze(right)), dtype=float).reshape(2, -1)
                both = both[:, np.isfinite(both).all(axis=0)]
                self.outcomes.update(np.unique(self.compare(*both)).tolist())
                for side, values in zip(self.sides if is_sampling else (), both):
                    side.extend(values[:: len(values) // SAMPLE_SIZE + 1].tolist())


def survey(setup: Setup, rows: Rows, before_run: Callable[[], None]) -> dict[str, object]:
    """Leaves out tests that readings do not decide, as of a length or an hour: other readings leave them alone."""
    try:
        before_run()
        tests, strings, has_values = watch(setup, Rows(rows.stamps.copy(), rows.readings.copy()))
    except BaseException:
        return {"tests": None, "strings": []}
    others: dict[object, Test] = {}
    if tests:
        with contextlib.suppress(BaseException):
            before_run()
            others = watch(setup, Rows(rows.stamps.copy(), rows.readings[:, ::-1] * 1.01))[0]
    # A count that is tested once, such as `len(running) < 3`, only guards against a short run.
    decided = [
        test
        for key, test in tests.items()
        if len(test.sides[0]) > test.is_count and (key not in others or others[key].sides != test.sides)
    ]
    inputs = dict(zip(setup["inputs"], rows.readings))
    return {"tests": [describe(test, inputs) for test in decided], "strings": strings, "hasValues": has_values}


def watch(setup: Setup, rows: Rows) -> tuple[dict[object, Test], list[str], bool]:
    instrumenter = Instrumenter()
    tests: dict[object, Test] = {}
    operands: dict[tuple[int, int], Any] = {}

    def hook(at: int, position: int, value: Any) -> Any:
        operands[at, position] = value
        place = instrumenter.places[at]
        if position not in place.pairs:
            return value
        name, other = place.pairs[position]
        left, right = (value, 0) if other is None else (operands.get((at, other)), value)
        for nth, each in enumerate(right[:LONGEST_LIST] if isinstance(right, (list, tuple)) else [right]):
            if (at, position, nth) not in tests:
                tests[at, position, nth] = Test(place, name)
            tests[at, position, nth].see(left, each)
        return value

    setattr(builtins, HOOK, hook)
    with instrumented_imports(instrumenter, setup["folders"]):
        columns = Script(setup, instrumenter.instrument(setup["text"], "")).run(rows)
    return tests, list(instrumenter.strings), any(np.isfinite(column.values).any() for column in columns)


@contextlib.contextmanager
def instrumented_imports(instrumenter: Instrumenter, folders: list[str]) -> Iterator[None]:
    """The site's own modules are watched too. They are forgotten before and after, so that no real run gets one."""
    plain = SourceFileLoader.get_code

    def forget() -> None:
        for name, module in list(sys.modules.items()):
            if is_own(getattr(module, "__dict__", {}).get("__file__"), folders):
                del sys.modules[name]

    def get_code(self: SourceFileLoader, fullname: str) -> Any:
        if not is_own(self.path, folders):
            return plain(self, fullname)
        tree = instrumenter.instrument(decode_source(self.get_data(self.path)), os.path.basename(self.path))
        return compile(tree, self.path, "exec", dont_inherit=True)

    forget()
    SourceFileLoader.get_code = get_code  # pyright: ignore[reportAttributeAccessIssue]
    try:
        yield
    finally:
        SourceFileLoader.get_code = plain
        forget()


def is_numeric(value: Any) -> bool:
    return isinstance(value, NUMBERS) or (isinstance(value, ARRAYS) and np.asarray(value).dtype.kind in "iuf")


def describe(test: Test, inputs: dict[str, np.ndarray]) -> dict[str, object]:
    (subject, other), name = test.sides, test.name
    if len(set(subject)) == 1 and len(set(other)) > 1:
        subject, other, name = other, subject, name.translate(str.maketrans("gl", "lg"))
    level = float(np.median(other))
    # Readings that stop at 0 are as far as `> 0` needs them to go.
    is_exact = name in ("eq", "ne") or (level == 0 and name in ("gt", "le"))
    sources = [it for it, readings in inputs.items() if len(set(other)) == 1 and np.isin(subject, readings).all()]
    return {
        "file": test.place.file,
        "line": test.place.line,
        "source": test.place.source,
        "hasVaried": True in test.outcomes if test.place.is_limit else len(test.outcomes) == 2,
        "isLimit": test.place.is_limit,
        "level": level,
        "isExact": is_exact,
        "usual": float(np.median(subject)),
        "input": sources[0] if sources else None,
    }
