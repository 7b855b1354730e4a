# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import numpy as np
import pandas as pd
from scipy.signal import detrend

velocity = x1['value'].to_numpy() / 10
residual = detrend(velocity, type='linear')

power = pd.Series(np.square(residual), index=x1.index)
y1 = np.sqrt(power.rolling('2h').mean())
