# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import pandas as pd


def dema(series, span):
    first = series.ewm(span=span, adjust=False).mean()
    second = first.ewm(span=span, adjust=False).mean()
    return 2 * first - second


site = x1['value'].add(x2['value'], fill_value=0)
y1 = site.pipe(dema, span=24).to_frame('demand_kw')
