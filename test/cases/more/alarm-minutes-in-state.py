# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import pandas as pd

high = x1['value'] > 60

# count consecutive True values, starting again at each False
count = high.cumsum()
streak = count - count.where(~high).ffill().fillna(0)

y1 = (streak * 15).rename('minutes_in_alarm')
y2 = (streak >= 4).astype(int)
