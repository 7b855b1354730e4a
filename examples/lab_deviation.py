# /// script
# [tool.windowlint]
# mode = "keys"
# keys = ["lab"]
# functions = { analyser = "discrete" }
# inputs = ["lab", "analyser"]
# outputs = ["bias"]
# start-offset = "7d"
# ///
"""How far an online analyser has been from the lab's samples over the last week."""

error = analyser['value'] - lab['value']
bias = error.rolling('7D').mean()
