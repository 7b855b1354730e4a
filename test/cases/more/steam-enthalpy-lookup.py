# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import numpy as np
import pandas as pd

BAR = [2, 4, 6, 8, 10]
KJ_PER_KG = [2706, 2738, 2756, 2768, 2777]

meters = pd.concat([x1['value'], x2['value']], axis=1, keys=['duty', 'standby'])
flow = meters.cummax(axis=1).iloc[:, -1]
enthalpy = np.interp(x3['value'] / 10, BAR, KJ_PER_KG)
feedwater = np.polyval([4.19, 0.3], np.mean([82.0, 85.0, 84.0]))

print('24 h average flow', flow.rolling('24h').mean().iloc[-1])
y1 = flow * (enthalpy - feedwater) / 3600
