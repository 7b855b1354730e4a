# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
import pandas as pd

y1 = (
    x1.tz_localize('UTC')
    .tz_convert('America/Chicago')
    .rename(columns={'value': 'kw'})
    .assign(
        day=lambda d: d.index.normalize(),
        crew=lambda d: d.index.hour // 8,
        so_far=lambda d: d.groupby(['day', 'crew'])['kw'].cumsum(),
    )
    .loc[:, ['so_far']]
    .tz_convert(None)
)
