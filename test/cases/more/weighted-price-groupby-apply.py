# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
import numpy as np
import pandas as pd

df = pd.DataFrame({'price': x1['value'], 'mwh': x2['value']})


def wavg(group):
    return np.average(group['price'], weights=group['mwh'])


daily = df.groupby(df.index.floor('D')).apply(wavg)
daily.index = daily.index + pd.Timedelta(hours=12)  # plots in the middle of the day
y1 = daily
