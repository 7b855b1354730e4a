# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
import pandas as pd

today = x1.reset_index().rename(columns={'index': 'when', 'value': 'flow'})

lookup = today.copy()
lookup['when'] = lookup['when'] + pd.Timedelta(days=1)
lookup = lookup.rename(columns={'flow': 'flow_yesterday'})

both = today.merge(lookup, on='when', how='left')
both['delta'] = both['flow'] - both['flow_yesterday']
y1 = both.set_index('when')['delta']
