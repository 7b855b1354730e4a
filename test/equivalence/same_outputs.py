import pandas as pd
from task_runs import outputs_in


def are_same(first, second):
    """Whether two runs left the same outputs. Each is a script's variables, or None if it raised."""
    if first is None or second is None:
        return False
    first, second = outputs_in(first), outputs_in(second)
    return first.keys() == second.keys() and all(is_same_table(first[name], second[name]) for name in first)


def is_same_table(first, second):
    return isinstance(first, (pd.Series, pd.DataFrame)) and first.equals(second)
