# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
from collections import deque

import pandas as pd


class ContactTank:
    def __init__(self, cells=10):
        self.residuals = deque(maxlen=cells)

    def push(self, residual):
        self.residuals.append(residual)
        return sum(self.residuals) / len(self.residuals)


tank = ContactTank()
ct = [tank.push(v / 50) * 150 for v in x1['value']]
y1 = pd.Series(ct, index=x1.index)
