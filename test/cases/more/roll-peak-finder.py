# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import numpy as np
import pandas as pd

p = x1['value'].values

before = np.roll(p, 3)
after = np.roll(p, -2)
prominence = p - 0.5 * (before + after)
prominence[:3] = np.nan
prominence[-2:] = np.nan

y1 = pd.Series(np.maximum(prominence, 0), index=x1.index, name='surge')
