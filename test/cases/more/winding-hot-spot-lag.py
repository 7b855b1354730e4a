# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import numpy as np
import pandas as pd

load = x1['value'].to_numpy() / 60.0
ambient = x2['value'].to_numpy() / 3.0
dt, tau = 15.0, 90.0  # minutes
a = np.exp(-dt / tau)

ultimate = 55 * load ** 1.6
rise = np.zeros_like(ultimate)
rise[0] = ultimate[0]
for k in range(1, len(rise)):
    rise[k] = a * rise[k - 1] + (1 - a) * ultimate[k]

y1 = pd.Series(ambient + rise, index=x1.index)
