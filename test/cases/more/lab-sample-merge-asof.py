# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import pandas as pd

online = x1.rename(columns={'value': 'online'})
composite = x2.resample('4h', label='right').mean().rename(columns={'value': 'composite'})

joined = pd.merge_asof(
    online, composite,
    left_index=True, right_index=True,
    direction='backward', tolerance=pd.Timedelta('4h'),
)
y1 = joined['online'] - joined['composite']
