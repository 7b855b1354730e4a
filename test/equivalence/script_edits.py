"""Edits to whole scripts that should change no answer. Each function gives every such edit of one script."""

import ast
import itertools
import random
import re
import textwrap

import numpy as np
import pandas as pd
from same_outputs import are_same
from task_runs import INPUTS, healthy_readings, variables_after

ROWS = 400

METHODS = {
    ast.Add: ("add", "radd"),
    ast.Sub: ("sub", "rsub"),
    ast.Mult: ("mul", "rmul"),
    ast.Div: ("div", "rdiv"),
    ast.FloorDiv: ("floordiv", "rfloordiv"),
    ast.Mod: ("mod", "rmod"),
    ast.Pow: ("pow", "rpow"),
    ast.Lt: ("lt", "gt"),
    ast.LtE: ("le", "ge"),
    ast.Gt: ("gt", "lt"),
    ast.GtE: ("ge", "le"),
    ast.Eq: ("eq", "eq"),
    ast.NotEq: ("ne", "ne"),
}

COMMENTS = [
    "continue, or break and return, else yield; global and nonlocal; try, except or raise",
    "pd.concat([x1, x2]).astype('Float64').sort_index(inplace=True); y9 = x9.iloc[i + 1:]",
]

DEAD_READS = [
    "unused = {}.mean()",
    "unused = {}.cumsum()",
    "unused = {}.get('absent', 0)",
    "unused = 'absent' in {}.columns",
    "unused = np.asarray({})",
    "unused = {}[::-1]",
    "print(len({0}), {0})",
]

UNUSED_CASTS = [f"unused = {{}}.astype({dtype})" for dtype in ("'Float64'", "'float32'", "'boolean'", "str", "object")]

WHOLE_SLICES = ["{0} = {0}.iloc[0:]", "{0} = {0}.loc[:]", "{0} = {0}[:]"]

IDLE_FILTERS = ["{0} = {0}.dropna()", "{0} = {0}[~{0}.index.duplicated()]", "{0} = {0}[{0}.iloc[:, 0].notna()]"]

DATE_FILTERS = ["{0} = {0}[{0}.index >= '2000-01-01']", "{0} = {0}.loc['2000-01-01':]"]


class Script:
    def __init__(self, text, variables):
        self.text, self.variables = text, variables
        self.tree = ast.parse(text)
        self.lines = text.splitlines(keepends=True)
        self.inputs = [name for name in INPUTS if re.search(rf"\b{name}\b", text)]
        self.first_line = self.tree.body[0].lineno - 1
        if isinstance(self.tree.body[0], (ast.Import, ast.ImportFrom)):
            self.first_line = self.tree.body[0].end_lineno

    def code_of(self, node):
        return ast.get_source_segment(self.text, node)

    def replacing(self, node, code):
        """The lines. Python counts columns in bytes."""
        before = self.lines[node.lineno - 1].encode()[: node.col_offset].decode()
        after = self.lines[node.end_lineno - 1].encode()[node.end_col_offset :].decode()
        return [*self.lines[: node.lineno - 1], before + code + after, *self.lines[node.end_lineno :]]

    def assignments(self):
        return [it for it in self.tree.body if isinstance(it, ast.Assign)]

    def tables(self):
        """Each variable that holds rows, with the line after which it does."""
        yield from ((name, self.first_line) for name in self.inputs)
        for statement in self.assignments():
            name = getattr(statement.targets[0], "id", None)
            if isinstance(self.variables.get(name), (pd.Series, pd.DataFrame, np.ndarray)):
                yield name, statement.end_lineno


def operators_as_methods(script):
    for node in ast.walk(script.tree):
        if isinstance(node, ast.BinOp):
            operator, sides = node.op, (node.left, node.right)
        elif isinstance(node, ast.Compare) and len(node.ops) == 1:
            operator, sides = node.ops[0], (node.left, node.comparators[0])
        else:
            continue
        codes = [script.code_of(side) for side in sides]
        for method, (own, other) in zip(METHODS.get(type(operator), ()), (codes, codes[::-1])):
            if not re.fullmatch(r"[-\d.]+|float\(.*\)", own):
                yield script.replacing(node, f"({own}).{method}({other})")


def expressions_in_functions(script):
    for statement in script.assignments():
        names = {it.id for it in ast.walk(statement.value) if isinstance(it, ast.Name)}
        tables = [name for name, line in script.tables() if name in names and line < statement.lineno]
        parameters = ", ".join(dict.fromkeys(tables))
        lines = script.replacing(statement.value, f"one_step({parameters})")
        lines.insert(
            statement.lineno - 1, f"def one_step({parameters}):\n    return ({script.code_of(statement.value)})\n"
        )
        yield lines


def body_in_a_function(script):
    imports = [it.end_lineno for it in script.tree.body if isinstance(it, (ast.Import, ast.ImportFrom))]
    start = max(imports, default=script.first_line)
    inputs = ", ".join(script.inputs)
    outputs = ", ".join(name for name in script.variables if re.fullmatch(r"y\d+", name))
    body = textwrap.indent("".join(script.lines[start:]) + f"\nreturn {outputs}\n", "    ")
    yield [*script.lines[:start], f"def whole_task({inputs}):\n", body, f"{outputs} = whole_task({inputs})\n"]


def comments(script):
    """Before every statement at once. A directive stays next to the statement that it speaks of."""
    starts = {it.lineno for it in ast.walk(script.tree) if isinstance(it, ast.stmt)}
    starts = {line for line in starts if line == 1 or "windowlint:" not in script.lines[line - 2]}
    for comment in COMMENTS:
        yield [f"# {comment}\n{line}" if at + 1 in starts else line for at, line in enumerate(script.lines)]


def added(templates):
    def edits(script):
        for name, line in script.tables():
            for template in templates:
                yield [*script.lines[:line], template.format(name) + "\n", *script.lines[line:]]

    return edits


def on_inputs(templates):
    def edits(script):
        above, below = script.lines[: script.first_line], script.lines[script.first_line :]
        for template in templates:
            yield [*above, *(template.format(name) + "\n" for name in script.inputs), *below]

    return edits


LAWS = {
    "operator": [operators_as_methods],
    "function": [expressions_in_functions, body_in_a_function],
    "comment": [comments],
    "dead read": [added(DEAD_READS)],
    "unused cast": [added(UNUSED_CASTS)],
    "filter": [added(WHOLE_SLICES), on_inputs(IDLE_FILTERS)],
    "date filter": [added(DATE_FILTERS), on_inputs(DATE_FILTERS)],
}


def run(text, readings):
    try:
        return variables_after(text, readings)
    except Exception:
        return None


def script_pairs(scripts, seed, edits_of_each_kind):
    pairs = []
    for given in scripts:
        text = given["text"].rstrip("\n") + "\n"
        stamps = pd.date_range("2026-03-17", periods=ROWS, freq=pd.Timedelta(milliseconds=given["spacing"]))
        readings = healthy_readings(stamps, 1)
        variables = run(text, readings)
        if not are_same(variables, run(text, readings)):
            continue
        script = Script(text, variables)
        for law, kinds in LAWS.items():
            for kind in kinds:
                edits = ["".join(lines) for lines in kind(script)]
                random.Random(f"{seed} {given['name']}").shuffle(edits)
                sound = (edit for edit in edits if are_same(variables, run(edit, readings)))
                takes_all = law == "operator" or given.get("isDelicate")
                for edit in itertools.islice(sound, None if takes_all else edits_of_each_kind):
                    pairs.append({"law": law, "subject": given["name"], "scripts": [text, edit]})
    return pairs
