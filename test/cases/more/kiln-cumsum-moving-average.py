# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import numpy as np
import pandas as pd


def moving_average(a, n=3):
    ret = np.cumsum(a, dtype=float)
    ret[n:] = ret[n:] - ret[:-n]
    return ret[n - 1:] / n


n = 12
shell = x1['value'].to_numpy()
y1 = pd.Series(moving_average(shell, n), index=x1.index[n - 1:])
