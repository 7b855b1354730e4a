# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import pandas as pd
from scipy import signal

fs = 4.0  # samples an hour
cutoff = 1 / 6  # cycles an hour
sos = signal.butter(2, cutoff, btype='low', fs=fs, output='sos')

level = x1['value'].to_numpy()
if level.size > 30:
    level = signal.sosfiltfilt(sos, level)

y1 = pd.Series(level, index=x1.index)
