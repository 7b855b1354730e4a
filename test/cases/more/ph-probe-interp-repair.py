# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import numpy as np
import pandas as pd

ph = x1['value'].to_numpy() / 7
t = np.arange(len(ph))

good = (ph > 4.5) & (ph < 10)
if good.any():
    ph = np.interp(t, t[good], ph[good])

y1 = pd.Series(ph, index=x1.index).round(3)
