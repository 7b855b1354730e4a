# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import pandas as pd

y1 = (
    pd.concat([x1, x2, x3], axis=1, keys=['speed', 'head', 'power'])
    .droplevel(1, axis=1)
    .query('speed > 45')
    .assign(efficiency=lambda d: d.speed * d['head'] / d.power / 100)
    ['efficiency']
    .rolling(8)
    .mean()
)
