# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import pandas as pd

log = x1.reset_index()
log.columns = ['Time', 'NOx']

# four readings make an hour
log['Block'] = log.index // 4
hourly = log.groupby('Block').agg({'Time': 'last', 'NOx': 'mean'})

y1 = hourly.set_index('Time')
