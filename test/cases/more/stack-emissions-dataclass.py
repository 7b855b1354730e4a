# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
from dataclasses import dataclass, field, replace
from datetime import timedelta

import pandas as pd


@dataclass(frozen=True)
class Permit:
    reference_o2: float = 3.0
    block: timedelta = timedelta(hours=1)
    blocks_averaged: int = 3
    resample_options: dict = field(default_factory=lambda: {'label': 'right', 'closed': 'left'})

    @property
    def window(self) -> timedelta:
        return self.block * self.blocks_averaged


def corrected(ppm: pd.Series, o2: pd.Series, permit: Permit) -> pd.Series:
    return ppm * (20.9 - permit.reference_o2) / (20.9 - o2)


def main(permit: Permit) -> pd.Series:
    nox = corrected(x1['value'], x2['value'] / 10, permit)
    blocks = nox.resample(permit.block, **permit.resample_options).mean()
    return blocks.rolling(permit.window).mean()


y1 = main(replace(Permit(), blocks_averaged=8))
