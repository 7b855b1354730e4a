"""Runs one task script on each set of rows that it is sent.

Requests and replies are lines of JSON on standard input and output; arrays are float64 in base64, and stamps are
milliseconds in UTC. python-process.ts starts this in a process group of its own.
"""

from __future__ import annotations

import base64
import faulthandler
import hashlib
import json
import math
import numbers
import os
import platform
import queue
import re
import signal
import sys
import sysconfig
import threading
import time
import traceback
from collections.abc import Iterator, Sequence
from importlib.machinery import PathFinder
from types import CodeType
from typing import Any, BinaryIO, NoReturn, TypedDict

import numpy as np
import pandas as pd

SCRIPT = "<task script>"


class Setup(TypedDict):
    text: str
    path: str | None
    inputs: list[str]
    outputs: list[str] | None
    column: str
    perRow: bool
    isPlainSnapshot: bool
    seconds: float
    bytes: int
    cells: int


class Rows(TypedDict):
    times: str
    columns: list[str]


class OutputError(Exception):
    """An output that Stream could not write."""


class ImportLog:
    """Notes the files of the user's own modules as Python looks for them, so even one that fails to import."""

    def __init__(self) -> None:
        self.paths: list[str] = []
        self.installed = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))

    def find_spec(self, fullname: str, path: Sequence[str] | None, target: object = None, /) -> None:
        spec = PathFinder.find_spec(fullname, path)
        if spec and spec.origin and not spec.origin.startswith(self.installed):
            self.paths.append(os.path.abspath(spec.origin))

    def take(self) -> list[str]:
        paths, self.paths = self.paths, []
        return paths


def main() -> None:
    requests, replies, crash_log = take_standard_streams()
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=read_requests, args=(requests, inbox), daemon=True).start()
    faulthandler.enable(crash_log, all_threads=False)

    def send(reply: dict[str, object]) -> None:
        replies.write(b"\nwindowlint " + json.dumps(reply).encode() + b"\n")
        replies.flush()

    send({"version": platform.python_version(), "pandas": pd.__version__})
    setup: Setup = json.loads(inbox.get())
    limit_memory(setup["bytes"], crash_log)
    if setup["path"]:
        sys.path.append(os.path.dirname(setup["path"]))
    sys.argv = [setup["path"] or ""]
    imports = ImportLog()
    sys.meta_path.insert(0, imports)

    code: CodeType | None = None
    runner = os.getpid()
    while True:
        rows: Rows = json.loads(inbox.get())
        # This timer needs no GIL, so it ends even `9**9**9`, and it says which line was running.
        faulthandler.dump_traceback_later(setup["seconds"], exit=True, file=crash_log)
        try:
            code = code or compile(setup["text"], SCRIPT, "exec", dont_inherit=True)
            reply: dict[str, object] = {"columns": list(run(code, setup, rows))}
        except BaseException as error:
            reply = describe(error)
        if os.getpid() != runner:
            os._exit(0)
        faulthandler.cancel_dump_traceback_later()
        send({**reply, "imported": imports.take()})


def take_standard_streams() -> tuple[BinaryIO, BinaryIO, int]:
    """Keeps the real streams for the protocol. Whatever the script reads or prints, even from C, goes nowhere."""
    requests, replies, crash_log = (os.dup(stream) for stream in (0, 1, 2))
    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    return os.fdopen(requests, "rb"), os.fdopen(replies, "wb"), crash_log


def read_requests(requests: BinaryIO, inbox: queue.SimpleQueue[bytes]) -> None:
    for line in requests:
        inbox.put(line)
    # Whoever asked is gone, and cannot clean up after us.
    stop()


def stop() -> NoReturn:
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def limit_memory(limit: int, crash_log: int) -> None:
    if sys.platform == "win32":
        return
    import resource

    def watch() -> None:
        unit = 1 if sys.platform == "darwin" else 1024
        while resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit <= limit:
            time.sleep(0.05)
        os.write(crash_log, b"Out of memory\n")
        faulthandler.dump_traceback(crash_log)
        stop()

    threading.Thread(target=watch, daemon=True).start()
    # One huge allocation holds the GIL and outruns the watcher. This also counts memory that is only reserved.
    ceiling = limit + 2**31
    soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
    if sys.platform == "linux" and (soft == resource.RLIM_INFINITY or soft > ceiling):
        resource.setrlimit(resource.RLIMIT_DATA, (ceiling, hard))


def run(code: CodeType, setup: Setup, rows: Rows) -> Iterator[dict[str, object]]:
    index = pd.DatetimeIndex(decode(rows["times"]).astype("int64").astype("datetime64[ms]").astype("datetime64[ns]"))
    columns = dict(zip(setup["inputs"], map(decode, rows["columns"])))
    if setup["perRow"]:
        values = zip(*(column.tolist() for column in columns.values()))
        results = [execute(code, setup, dict(zip(columns, row))) for row in values]
        outputs = dict(pd.DataFrame(results, index=index).items())
    else:
        frames = {name: pd.DataFrame({setup["column"]: column}, index=index.copy()) for name, column in columns.items()}
        outputs = (execute_snapshots if setup["isPlainSnapshot"] else execute)(code, setup, frames)
    cells = sum(output.size for output in outputs.values() if isinstance(output, (pd.Series, pd.DataFrame)))
    if cells > setup["cells"]:
        raise OutputError(f"The outputs have {cells:,} cells; the limit is {setup['cells']:,}.")
    for name, output in outputs.items():
        yield from encode_output(str(name), output)


def execute(code: CodeType, setup: Setup, inputs: dict[str, Any]) -> dict[str, Any]:
    """Nothing but imported modules lives on from one run to the next."""
    scope = {"__name__": "__main__", "__file__": setup["path"] or SCRIPT, **inputs}
    exec(code, scope)
    names = setup["outputs"] or [name for name in scope if re.fullmatch(r"y\d+", name)]
    return {name: scope[name] for name in names if scope.get(name) is not None}


def execute_snapshots(code: CodeType, setup: Setup, frames: dict[str, Any]) -> dict[str, Any]:
    """A snapshot has one stamp, so an output such as `x1.iloc[-1]` needs none of its own."""

    def execute_row(at: int) -> dict[str, Any]:
        return execute(code, setup, {name: frame.iloc[at : at + 1].copy() for name, frame in frames.items()})

    def is_stamped(output: Any) -> bool:
        return isinstance(output, (pd.Series, pd.DataFrame)) and isinstance(output.index, pd.DatetimeIndex)

    if all(map(is_stamped, execute_row(0).values())):
        return execute(code, setup, frames)
    index = next(iter(frames.values())).index
    results = [execute_row(at) for at in range(len(index))]
    names = dict.fromkeys(name for result in results for name in result)
    return {
        name: pd.DataFrame([list(np.ravel(it.get(name, math.nan))) for it in results], index=index) for name in names
    }


def encode_output(name: str, output: Any) -> Iterator[dict[str, object]]:
    if not isinstance(output, (pd.Series, pd.DataFrame)):
        kind = type(output).__name__
        raise OutputError(f"{name} is of type {kind}, which has no timestamps. Make it a Series or a DataFrame.")
    if output.empty:
        return
    stamps = stamps_of(name, output.index)
    seen: set[str] = set()
    for label, column in output.items() if isinstance(output, pd.DataFrame) else [("", output)]:
        label = f"{label} ({len(seen) + 1})" if str(label) in seen else str(label)
        seen.add(label)
        values, labels = as_numbers(column)
        is_written = np.isfinite(values) & np.isfinite(stamps)
        # Of several values under one stamp, the last is the one that stays.
        times, last = np.unique(stamps[is_written][::-1], return_index=True)
        values = values[is_written][::-1][last]
        yield {"output": name, "column": label, "times": encode(times), "values": encode(values), "labels": labels}


def stamps_of(name: str, index: Any) -> np.ndarray:
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    if index.inferred_type not in ("datetime64", "datetime", "date"):
        raise OutputError(f"{name} has no timestamps: its index holds {index.inferred_type} values.")
    since_epoch = pd.to_datetime(index, utc=True).tz_convert(None).to_numpy("datetime64[us]") - np.datetime64(0, "us")
    return since_epoch / np.timedelta64(1, "ms")


def as_numbers(column: Any) -> tuple[np.ndarray, list[tuple[float, str]]]:
    """What is not a number is compared as text, by a code that is the same in every run."""
    if column.dtype.kind in "biuf":
        return column.to_numpy(dtype=float, na_value=np.nan), []
    codes: dict[str, float] = {}

    def as_number(value: object) -> float:
        if isinstance(value, (numbers.Real, np.bool_)):
            return float(value)
        text = str(value)
        if text not in codes:
            codes[text] = int(hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12], 16)
        return codes[text]

    values = [math.nan if is_blank else as_number(value) for value, is_blank in zip(column, column.isna())]
    return np.array(values, dtype=float), [(code, text) for text, code in codes.items()]


def describe(error: BaseException) -> dict[str, object]:
    lines = [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == SCRIPT]
    message = f"{type(error).__name__}: {error}".removesuffix(": ")
    if isinstance(error, SyntaxError) and error.filename == SCRIPT:
        message, lines = f"{type(error).__name__}: {error.msg}", [error.lineno]
    elif isinstance(error, SystemExit):
        message = f"The script exits: exit({'' if error.code is None else repr(error.code)})."
    elif isinstance(error, OutputError):
        message = str(error)
    return {"error": message[:1000], "line": lines[-1] if lines else None, "isMemory": isinstance(error, MemoryError)}


def decode(text: str) -> np.ndarray:
    return np.frombuffer(base64.b64decode(text), dtype=float).copy()


def encode(values: np.ndarray) -> str:
    return base64.b64encode(values.astype(float).tobytes()).decode()


if __name__ == "__main__":
    main()
