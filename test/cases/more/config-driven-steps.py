# /// script
# [tool.windowlint]
# mode = "interval"
# interval = "15min"
# ///
import json

CONFIG = json.loads('''
{"steps": [
    {"op": "clip", "args": {"lower": 25, "upper": 75}},
    {"op": "smooth", "args": {"window": "90min"}},
    {"op": "pct_change", "args": {"periods": 4}},
    {"op": "smooth", "args": {"window": "2h"}}
]}
''')

signal = x1['value']
for step in CONFIG['steps']:
    if step['op'] == 'smooth':
        signal = signal.rolling(**step['args']).mean()
    else:
        signal = getattr(signal, step['op'])(**step['args'])

y1 = signal.to_frame('conductivity_trend')
