"""Made-up rows for the recipes. A row is (timestamp in UTC, x1, x2…)."""

import random
from datetime import datetime, timedelta

MINUTE, HOUR, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)
CLOCK_CHANGES = [datetime(2026, 3, 29, 1), datetime(2026, 10, 25, 1)]


def steps(start, end, step):
    return [start + step * count for count in range(-((start - end) // step))]


def minutes_around(change):
    """Each tag as Discrete shows it: through an outage, the last reading stands."""
    draw = random.Random(change.month)
    outages = [(change - 20 * HOUR, change - 13 * HOUR + 20 * MINUTE), (change - 10 * MINUTE, change + 70 * MINUTE)]
    # Low, high and inside the alarm's band, some for longer than any cap. A spell with no noise is a stuck sensor.
    spells = [(60, 4, 50), (90, 4, 330), (75, 4, 300), (60, 4, 7), (75, 4, 45), (80, 3, 40), (70, 0, 170), (85, 0, 9)]
    levels = [centre + draw.uniform(-noise, noise) for centre, noise, length in spells * 7 for _ in range(length)]
    # The counter rolls over during the long outage in spring, and after it in autumn. Later it is reset.
    count = 90_000 if change.month == 3 else 88_000
    is_running, tags = True, {}
    for stamp, level in zip(steps(change - 2 * DAY, change + 2 * DAY, MINUTE), levels):
        count = 0 if stamp == change + 5 * HOUR else (count + draw.randrange(12)) % 100_000
        is_running ^= draw.random() < 0.02
        flow = draw.uniform(40, 60) if is_running and not change + 9 * HOUR < stamp < change + 15 * HOUR else 0.0
        if any(start <= stamp < end for start, end in outages):
            tags = {**tags, "status": 0}
        else:
            tags = {"level": level, "status": 1, "count": count, "flow": flow, "power": 0.4 + flow * level / 200}
        yield stamp, tags


def grid_rows(change, interval, names):
    return [
        (stamp, *(float(tags[name]) for name in names))
        for stamp, tags in minutes_around(change)
        if not (stamp - change) % interval
    ]


def hourly_totals():
    """Over a year. The outages leave no rows: one spans a month's end, and one is too long for the baseline."""
    draw = random.Random(1)
    outages = [(datetime(2026, 6, 30, 15), datetime(2026, 7, 1, 9)), (datetime(2026, 8, 10), datetime(2026, 8, 15))]
    stamps = steps(datetime(2026, 2, 20), datetime(2027, 4, 10), HOUR)
    return [(stamp, draw.uniform(0, 90)) for stamp in stamps if not any(a <= stamp < b for a, b in outages)]
