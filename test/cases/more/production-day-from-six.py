# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
import pandas as pd

book = pd.DataFrame({'ts': x1.index, 'good': x1['value'].values, 'scrap': x2['value'].values / 20})
book['prod_day'] = (book['ts'] - pd.Timedelta(hours=6)).dt.normalize()

totals = book.groupby('prod_day')[['good', 'scrap']].sum()
totals['yield_pct'] = 100 * totals['good'] / (totals['good'] + totals['scrap'])

# stamped at midnight of the production date, like the paper log
y1 = totals['yield_pct']
