# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
import pandas as pd

STORM_FLOW = 50.0


def smoothing_hours(flow: pd.Series) -> int:
    if flow.empty:
        return 1
    return 2 if flow.iloc[-1] > STORM_FLOW else 6


inflow = x1['value']
y1 = inflow.rolling(smoothing_hours(inflow), min_periods=1).mean()
