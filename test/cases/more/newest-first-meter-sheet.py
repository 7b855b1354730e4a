# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "1h"
# ///
import pandas as pd

# same layout as the old workbook: newest reading at the top
sheet = x1.sort_index(ascending=False)
sheet['row below'] = sheet['value'].shift(-1)
sheet['step'] = sheet['value'] - sheet['row below']
sheet['avg step'] = sheet['step'].abs().rolling(6).mean()

sheet = sheet.sort_index()
y1 = sheet[['avg step']]
