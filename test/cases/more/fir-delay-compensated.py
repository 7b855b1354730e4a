# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import pandas as pd
from scipy.signal import firwin, lfilter

NUMTAPS = 21
taps = firwin(NUMTAPS, 0.2, window='boxcar')
delay = (NUMTAPS - 1) // 2

filtered = lfilter(taps, 1.0, x1['value'])

# take the group delay back out so that it lines up with the raw trend
y1 = pd.Series(filtered, index=x1.index).shift(-delay)
