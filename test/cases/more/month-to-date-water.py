# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
import pandas as pd

ALLOWANCE_M3 = 42000

df = x1.copy()
df['Year'] = df.index.year
df['Month'] = df.index.month
df['MTD'] = df.groupby(['Year', 'Month'])['value'].cumsum()
df['Left'] = ALLOWANCE_M3 - df['MTD']

y1 = df[['MTD']]
y2 = df[['Left']]
