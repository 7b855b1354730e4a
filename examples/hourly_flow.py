# /// script
# [tool.windowlint]
# hold-back = "1h5min"
# ///
"""Mean flow of each hour, stamped at the hour's start.

The hold-back waits for the hour to end, and then for the meter's next event.
"""

y1 = x1.resample('1h').mean()
