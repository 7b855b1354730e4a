"""What docs/recipes.md says of each recipe, in loops and with no pandas. Each yields (output, UTC timestamp, value)."""

from bisect import bisect_left
from collections import defaultdict
from datetime import timezone
from zoneinfo import ZoneInfo

from plant import DAY, HOUR, MINUTE


def local(stamp):
    return stamp.replace(tzinfo=timezone.utc).astimezone(ZoneInfo("Europe/London"))


def mean(values):
    return sum(values) / len(values)


def periods_from(local_hours, rows):
    periods, current = {}, []
    for stamp, value in rows:
        if local(stamp).hour in local_hours and stamp.minute == 0:
            current = periods[stamp] = []
        current.append(value)
    return periods.items()


def by_hour_end(rows):
    hours = defaultdict(list)
    for stamp, *values in rows:
        hours[stamp.replace(minute=0) + HOUR].append(values)
    return hours.items()


def local_day(rows):
    for start, flows in periods_from({9}, rows):
        yield "y1", start, sum(flow * 5 / 60 for flow in flows)


def shift_mean(rows):
    for start, values in periods_from({6, 14, 22}, rows):
        yield "y1", start, mean(values)


def time_weighted_mean(rows):
    for end, minutes in by_hour_end(rows):
        good = [value for value, status in minutes if status == 1]
        yield "y2", end, len(good) / 60 * 100
        if len(good) >= 45:
            yield "y1", end, mean(good)


def counter_with_rollover(rows):
    rises = [
        (then, count - before if count >= before else 100_000 - before + count)
        for (then, before), (_, count) in zip(rows, rows[1:])
    ]
    for end, hour in by_hour_end(rises):
        yield "y1", end, sum(rise for (rise,) in hour if rise <= 5_000)
        yield "y2", end, sum(rise > 5_000 for (rise,) in hour)


def run_hours_and_starts(rows):
    states = [(stamp, before > 5, current > 5) for (_, before), (stamp, current) in zip(rows, rows[1:])]
    for end, minutes in by_hour_end(states):
        yield "y1", end, sum(is_on for _, is_on in minutes) / 60
        yield "y2", end, minutes.count([False, True])


def to_date(rows, period_of):
    totals, hours = defaultdict(float), defaultdict(int)
    for end, amount in rows:
        period = period_of(local(end - MINUTE))
        totals[period] += amount
        hours[period] += 1
        yield "y1", end, totals[period]
        yield "y2", end, hours[period]


def month_to_date(rows):
    return to_date(rows, lambda time: (time.year, time.month))


def year_from_april(rows):
    return to_date(rows, lambda time: time.year if time.month >= 4 else time.year - 1)


def long_baseline(rows):
    stamps, amounts = zip(*rows)
    for at, (stamp, amount) in enumerate(rows):
        earlier = amounts[bisect_left(stamps, stamp - 28 * DAY) : at]
        if len(earlier) >= 600:
            yield "y1", stamp, mean(earlier)
            yield "y2", stamp, amount - mean(earlier)


def alarm_with_hysteresis(rows):
    is_on = decided = None
    for stamp, level in rows:
        if not 70 <= level <= 80:
            is_on, decided = level > 80, stamp
        if decided and stamp - decided <= 4 * HOUR:
            yield "y1", stamp, is_on


def time_in_a_state(rows):
    minutes = 0
    for stamp, level in rows:
        minutes = minutes + 1 if level > 80 else 0
        yield "y1", stamp, min(minutes, 240)


def flat_line(rows):
    stamps, levels = zip(*rows)
    for at in range(119, len(rows)):
        window = levels[at - 119 : at + 1]
        yield "y1", stamps[at], max(window) - min(window) <= 0.01


def smoothed_ratio(rows):
    for at in range(59, len(rows)):
        running = [(power, flow) for _, power, flow in rows[at - 59 : at + 1] if flow > 10]
        if len(running) >= 10:
            powers, flows = zip(*running)
            yield "y1", rows[at][0], sum(powers) / sum(flows)
