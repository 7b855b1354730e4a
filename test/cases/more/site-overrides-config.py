# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
import pandas as pd

DEFAULTS = {'hours': 4, 'min_periods': 1, 'limit': 62.0}
SITES = {
    'north': {'limit': 58.0},
    'quarry': {'hours': 24, 'limit': 50.0},
}
SITE = 'Quarry '


def settings_for(site):
    merged = dict(DEFAULTS)
    merged.update(SITES.get(site.strip().lower(), {}))
    return merged


def main():
    global y1, y2
    cfg = settings_for(SITE)
    pm10 = x1['value'].rolling('%dh' % cfg['hours'], min_periods=cfg['min_periods']).mean()
    y1 = pm10
    y2 = pm10.gt(cfg['limit']).astype(int)


try:
    main()
except KeyError as error:
    print(f'missing setting: {error}')
    y1 = y2 = pd.Series(dtype=float, index=pd.DatetimeIndex([]))
