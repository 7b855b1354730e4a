"""Merge Union in pandas: read, pivot, fill, write. Standard error gets the peak memory in kilobytes."""

import resource
import sys

import pandas as pd

events = pd.read_csv(sys.argv[1], parse_dates=["Timestamp"])
rows = events.pivot(index="Timestamp", columns="Tag", values="Value").ffill().dropna()
# pandas writes stamps much faster without their zone.
rows.tz_localize(None).to_csv(sys.stdout)

peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(peak // 1024 if sys.platform == "darwin" else peak, file=sys.stderr)
