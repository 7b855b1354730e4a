# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
LIMIT = 60

y1 = (
    x1['value']
    .rolling(8, min_periods=6).mean()
    .shift(-7)  # the standard assigns each average to its first hour
    .resample('D').max()
    .sub(LIMIT)
    .rename('margin')
)
