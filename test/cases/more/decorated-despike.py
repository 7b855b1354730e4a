# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import functools
import logging

log = logging.getLogger('cooling')


def despiked(rows):
    def decorate(func):
        @functools.wraps(func)
        def wrapper(series, *args, **kwargs):
            log.debug('despiking over %d rows', rows)
            return func(series.rolling(rows, center=True).median(), *args, **kwargs)
        return wrapper
    return decorate


@despiked(rows=7)
def approach_trend(series, hours=2):
    return series.diff(hours * 4) / hours


y1 = approach_trend(x1['value'] - x2['value'] / 2, hours=3)
