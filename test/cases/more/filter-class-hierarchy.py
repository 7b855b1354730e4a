# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
from abc import ABC, abstractmethod
from functools import reduce


class Stage(ABC):
    @abstractmethod
    def __call__(self, series): ...


class Average(Stage):
    rows = 4

    def __call__(self, series):
        return series.rolling(self.rows).mean()


class SlowAverage(Average):
    rows = 20


class DelayedAverage(Average):
    def __init__(self, delay):
        self.delay = delay

    def __call__(self, series):
        return super().__call__(series).shift(self.delay)


stages = [SlowAverage(), DelayedAverage(delay=6)]
y1 = reduce(lambda series, stage: stage(series), stages, x1['value'])
