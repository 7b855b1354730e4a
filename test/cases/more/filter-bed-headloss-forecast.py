# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

dp = x1['value'].to_numpy()
L = 12
HORIZON = 6

blocks = sliding_window_view(dp, L)
slope, intercept = np.polyfit(np.arange(L), blocks.T, 1)
forecast = intercept + slope * (L - 1 + HORIZON)

y1 = pd.Series(np.r_[np.full(L - 1, np.nan), forecast], index=x1.index)
