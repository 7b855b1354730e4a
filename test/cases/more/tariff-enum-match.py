# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
from enum import Enum

import pandas as pd
from pandas.tseries import offsets


class Contract(Enum):
    HALF_HOURLY = 'hh'
    TWO_HOURLY = '2h'
    DAILY = 'day'


def period(contract):
    match contract:
        case Contract.HALF_HOURLY:
            return offsets.Minute(30)
        case Contract.TWO_HOURLY:
            return offsets.Hour(2)
        case _:
            return offsets.Day()


with pd.option_context('display.precision', 2):
    kva = (x1['value'] ** 2 + x2['value'] ** 2) ** 0.5
    demand = kva.resample(period(Contract.TWO_HOURLY)).agg(['mean', 'max'])
    print(demand.tail())

y1, y2 = demand['mean'], demand['max']
