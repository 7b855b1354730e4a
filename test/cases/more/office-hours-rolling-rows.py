# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
# Average of the last 12 occupied hours; the building is shut at night and at weekends.
occupied = (
    x1.between_time('08:00', '17:00')
    .loc[lambda d: d.index.dayofweek < 5]
)

y1 = (
    occupied
    .rolling(12)
    .mean()
)
