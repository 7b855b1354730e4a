# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import pandas as pd

LAGS = [0, 2, 5, 11]
COEFFICIENTS = [0.42, 0.31, 0.18, 0.09]

features = pd.concat([x1['value'].shift(lag) for lag in LAGS], axis=1)
features.columns = [f'temp_t-{lag}' for lag in LAGS]

moisture = features.mul(COEFFICIENTS).sum(axis=1, skipna=False)
y1 = 14.2 - 0.1 * moisture + 0.02 * x2['value'].shift(freq='45min').reindex(x1.index)
