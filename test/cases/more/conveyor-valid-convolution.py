# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import numpy as np
import pandas as pd

tph = x1['value'].to_numpy()
width = 9
kernel = np.ones(width) / width

smooth = np.convolve(tph, kernel, mode='valid')
stamps = x1.index[:len(smooth)]

y1 = pd.DataFrame({'tph': smooth}, index=stamps)
