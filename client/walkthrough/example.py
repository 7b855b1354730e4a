# Hourly flow
# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "5min"
# functions = { x1 = "discrete" }
# start-offset = "1h"
# ///

# The start offset looks sensible,
# yet this task writes wrong values.
# Hover over the squiggle to see why,
# then choose Quick Fix.
y1 = x1.resample("1h").mean()
