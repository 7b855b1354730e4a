# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import pandas as pd


def tidy(frame, columns):
    """Smooth the noisy columns where they are."""
    for name in columns:
        frame[name] = frame[name].rolling('3h').mean()


plant = pd.concat({'air': x1['value'], 'oxygen': x2['value']}, axis=1)
report = plant
tidy(plant, ['oxygen'])
report.eval('demand = air / oxygen', inplace=True)

y1 = report['demand'].diff(2)
