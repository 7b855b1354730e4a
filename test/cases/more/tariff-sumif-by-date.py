# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
import numpy as np
import pandas as pd

t = x1.rename_axis('Stamp').reset_index()
t['Date'] = t['Stamp'].dt.date
t['Hour'] = t['Stamp'].dt.hour
t['Weekend'] = t['Stamp'].dt.dayofweek >= 5
t['Rate'] = np.select([t['Weekend'], t['Hour'].between(16, 19), t['Hour'] < 7], [0.14, 0.41, 0.11], 0.22)
t['Cost'] = t['value'] * t['Rate']

bill = t.groupby('Date', as_index=False)['Cost'].sum()
bill['Date'] = pd.to_datetime(bill['Date'])
y1 = bill.set_index('Date')
