# /// script
# [tool.windowlint]
# mode = "merge-union"
# start-offset = "10min"
# ///
"""A smoothed level for the control room's screen."""

# windowlint: ignore[short-hold-back] live display: a fresh value matters more than a final one
y1 = x1.rolling('10min', center=True).mean()
