# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
import pandas as pd

data = x1.reset_index(names='ts')
data['hr'] = data['ts'].dt.hour

typical = data.pivot_table(index='hr', values='value', aggfunc='median')
data['typical'] = data['hr'].map(typical['value'])
data['excess'] = data['value'] - data['typical']

y1 = data.set_index('ts')['excess'].rolling(3).mean()
