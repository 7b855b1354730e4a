# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
def weekly_total(frame):
    return frame.resample('W-MON', label='left', closed='left').sum()


y1 = (
    x1.mul(10.55)
    .pipe(weekly_total)
    .pct_change()
    .mul(100)
    .rename(columns={'value': 'change_pct'})
)
