# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import numpy as np
import pandas as pd

steam = x1.values[:, 0]
fuel = x2.values[:, 0]
N = len(steam)
M = 16  # samples in four hours

ratio = np.full(N, np.nan)
for k in range(M - 1, N):
    ratio[k] = steam[k - M + 1:k + 1].sum() / fuel[k - M + 1:k + 1].sum()

y1 = pd.DataFrame(ratio, index=x1.index, columns=['evaporation_ratio'])
