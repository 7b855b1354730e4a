# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import pandas as pd
from scipy.integrate import cumulative_trapezoid

flow = x1['value']
hours = (flow.index - flow.index[0]) / pd.Timedelta(hours=1)

total = pd.Series(cumulative_trapezoid(flow.values, hours, initial=0), index=flow.index)

y1 = total - total.shift(24)  # volume flared in six hours
