# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import math

import pandas as pd
from scipy.signal import lfilter, savgol_filter

TAU_H = 5.0
pole = math.exp(-0.25 / TAU_H)

drive = savgol_filter(x1['value'], window_length=7, polyorder=1)
core = lfilter([1 - pole], [1, -pole], drive - 50) + 50

y1 = pd.Series(core, index=x1.index, name='core_temperature')
