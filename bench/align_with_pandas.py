"""Merge Union in pandas: read, pivot, fill, write. Standard error gets the peak memory in kilobytes.

With tags after the file's name, the file is wide, and only those columns are read.
"""

import resource
import sys

import pandas as pd

if len(sys.argv) > 2:
    columns = ["Timestamp", *sys.argv[2].split(",")]
    wide = pd.read_csv(sys.argv[1], usecols=columns, parse_dates=["Timestamp"]).set_index("Timestamp")
else:
    events = pd.read_csv(sys.argv[1], parse_dates=["Timestamp"])
    wide = events.pivot(index="Timestamp", columns="Tag", values="Value")
rows = wide.ffill().dropna()
# pandas writes stamps much faster without their zone.
rows.tz_localize(None).to_csv(sys.stdout)

peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
print(peak // 1024 if sys.platform == "darwin" else peak, file=sys.stderr)
