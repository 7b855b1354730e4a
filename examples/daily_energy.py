# /// script
# [tool.windowlint]
# interval = "15min"
# functions = { x1 = "discrete" }
# destination = "sql"
# start-offset = "24h15min"
# hold-back = "24h"
# ///
"""Energy used on each day, from a meter that only counts up.

It needs both offsets: each step looks at the row before, and each total at the day after its stamp.
"""

used_kwh = x1['value'].diff().clip(lower=0)
y1 = used_kwh.resample('1D').sum()
