# /// script
# [tool.windowlint]
# functions = { x1 = "discrete", x2 = "discrete", x3 = "discrete" }
# start-offset = "30min"
# ///
"""Wire-to-water efficiency of a pump in percent, smoothed over the last half hour."""

SMOOTHING = '30min'
RUNNING_ABOVE_KW = 5.0


def hydraulic_kw(flow_m3h, head_m):
    return 9.81 * flow_m3h / 3600 * head_m


flow, head, power = x1['value'], x2['value'], x3['value']
efficiency = (hydraulic_kw(flow, head) / power).where(power > RUNNING_ABOVE_KW)
y1 = 100 * efficiency.rolling(SMOOTHING).median()
