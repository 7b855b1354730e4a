# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
import numpy as np
import pandas as pd

qin = x1['value'].values
qout = x2['value'].values
n = qin.size

V = np.empty(n)
V[0] = 12000.0
retained = 1.0  # no seepage since the relining
for k in range(n - 1):
    V[k + 1] = retained * V[k] + (qin[k] - qout[k])

y1 = pd.Series(V, index=x1.index)
