# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import pandas as pd

sheet = x1.reset_index()
sheet.columns = ['Time', 'Load']
sheet['Power'] = x2['value'].values
sheet['Prev Load'] = sheet['Load'].shift(1)
sheet['Avg Load'] = (sheet['Load'] + sheet['Prev Load']) / 2
sheet['kW per ton'] = sheet['Power'] / sheet['Avg Load']
sheet['Two hours ago'] = sheet['kW per ton'].shift(8)
sheet['Change %'] = 100 * (sheet['kW per ton'] / sheet['Two hours ago'] - 1)

y1 = sheet.set_index('Time')[['Change %']]
