"""A daily volume that is written at 22:00, worked out in plain pandas with no runs at all."""

import pandas as pd


def by_month(export, zone):
    volume = pd.read_csv(export, index_col=0, parse_dates=True).iloc[:, 0].clip(lower=0) * 0.3
    volume = volume.tz_localize("UTC").tz_convert(zone)
    # The run starts a moment after 22:00, so the row of 22:00 is there.
    seen = volume.between_time("00:00", "22:00")
    totals = pd.DataFrame({"written": seen.resample("MS").sum(), "true": volume.resample("MS").sum()})
    return {month.strftime("%Y-%m"): row.to_dict() for month, row in totals.iterrows()}
