# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
ground = x1['value'] / 4

daily = ground.resample('1D').mean()
ramp = (
    daily
    .resample('1h')
    .interpolate('linear')
)

y1 = (ground - ramp).dropna()
