# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import pandas as pd
import scipy.ndimage as ndi
import scipy.signal as sig

kw = sig.medfilt(x1['value'].to_numpy(), kernel_size=3)

SIZE = 9
floor = ndi.minimum_filter1d(kw, SIZE, mode='nearest')
floor = ndi.maximum_filter1d(floor, SIZE, mode='nearest')
baseload = ndi.uniform_filter1d(floor, size=5)

y1 = pd.DataFrame({'baseload': baseload, 'process': kw - baseload}, index=x1.index)
