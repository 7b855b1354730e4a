# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import pandas as pd

AVERAGE_OVER = pd.Timedelta('5h')


def specific_energy(power, flow):
    if len(power) < 2:
        return power * float('nan')
    step = power.index[1] - power.index[0]
    rows = int(AVERAGE_OVER / step)
    hours = step.total_seconds() / 3600
    kwh = (power * hours).rolling(rows).sum()
    m3 = (flow * hours).rolling(rows).sum()
    return kwh.div(m3).fillna(0)


y1 = specific_energy(x1.squeeze(axis=1), x2.squeeze(axis=1))
