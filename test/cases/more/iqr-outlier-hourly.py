# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import numpy as np


def drop_outliers(df, column):
    q1, q3 = np.percentile(df[column], [25, 75])
    iqr = q3 - q1
    return df[column].clip(q1 - 0.5 * iqr, q3 + 0.5 * iqr)


cod = drop_outliers(x1, 'value')
y1 = cod.resample('1h', label='right').mean()
