# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
import numpy as np
import pandas as pd

feed = x1['value'].to_numpy()
gas = x2['value'].to_numpy()
lag, span = 6, 4

out = []
i = 0
while i < len(feed):
    later = gas[i + lag:i + lag + span]
    out.append(later.sum() / feed[i] if len(later) == span else np.nan)
    i += 1

y1 = pd.Series(out, index=x1.index)
