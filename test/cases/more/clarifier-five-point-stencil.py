# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import numpy as np
import pandas as pd

h = 0.25  # hours
z = np.asarray(x1['value'], dtype=float)

# fourth-order central difference of the sludge blanket level
dz = np.nan * np.ones(z.shape)
dz[2:-2] = (-z[4:] + 8 * z[3:-1] - 8 * z[1:-3] + z[:-4]) / (12 * h)

y1 = pd.Series(dz, x1.index)
