# Hourly flow
# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "5min"
# functions = { x1 = "discrete" }
# start-offset = "1h"
# ///

# An hourly mean needs a hold-back, not a start offset.
# Where you see a squiggle, hover over it and choose Quick Fix.
y1 = x1.resample("1h").mean()
