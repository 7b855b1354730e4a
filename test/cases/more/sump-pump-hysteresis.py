# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import numpy as np
import pandas as pd

level = x1['value'].values
START, STOP = 68, 32

duty = np.zeros(len(level))
for i in range(1, len(level)):
    if level[i] > START:
        duty[i] = 1
    elif level[i] < STOP:
        duty[i] = 0
    else:
        duty[i] = duty[i - 1]

y1 = pd.Series(duty * 18.5, index=x1.index, name='kW')
