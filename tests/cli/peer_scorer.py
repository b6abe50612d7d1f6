"""The tests that the competition's scorer of 2026 applies to a table of results.

It runs in the Python that has onnxruntime: peer_scorer.py RESULTS.csv. It prints the verdict of
each row, or for a `sat` that would be penalised, the reason.
"""

import ast
import csv
import gzip
import json
import math
import operator
import re
import sys
from pathlib import Path

import numpy as np
import onnxruntime

#: An assertion on inputs alone may be missed by this much, and one on outputs not at all.
INPUT_TOLERANCE = 1e-4
#: For the outputs that a counterexample states, relative to the largest.
OUTPUT_TOLERANCE = 1e-3
WORDS = r"sat|unsat|timeout|unknown|error_exit_code_\d+"
COMPARISONS = {"<=": operator.le, "<": operator.lt, ">=": operator.ge, ">": operator.gt}


def contents(path):
    packed = Path(f"{path}.gz")
    return gzip.decompress(packed.read_bytes()) if packed.exists() else Path(path).read_bytes()


def commands_in(text):
    stack = [[]]
    for word in re.findall(r"[()]|[^\s()[]*\[[^]]*\]|[^\s()]+", re.sub(";.*", "", text)):
        if word == "(":
            stack[-1].append([])
            stack.append(stack[-1][-1])
        elif word == ")":
            stack.pop()
        else:
            stack[-1].append(word.replace(" ", ""))
    return stack[0]


def value_of(term, values, slack):
    if isinstance(term, str):
        return values[term] if term in values else float(term)
    head, parts = term[0], [value_of(part, values, slack) for part in term[1:]]
    if head in COMPARISONS:
        return COMPARISONS[head](parts[0], parts[1] + (slack if "<" in head else -slack))
    if head == "==":
        return abs(parts[0] - parts[1]) <= slack
    if head == "-":
        return -parts[0] if len(parts) == 1 else parts[0] - sum(parts[1:])
    return {"and": all, "or": any, "+": sum, "*": math.prod}[head](parts)


def words_in(term):
    return {term} if isinstance(term, str) else set().union(*map(words_in, term))


def run(path, inputs):
    session = onnxruntime.InferenceSession(contents(path))
    (given,) = session.get_inputs()
    shape = [length if isinstance(length, int) else 1 for length in given.shape]
    kind = np.float64 if given.type == "tensor(double)" else np.float32
    tensor = np.array(list(inputs.values()), kind).reshape(shape)
    return session.run(None, {given.name: tensor})[0].ravel().tolist()


def stated_pairs(text):
    """Of VNN-LIB 1.0: the inputs and the outputs of the one network, by their names."""
    assert re.fullmatch(r"\((\s*\([XY]_\d+ [^\s()/]+\))+\)\s*", text)
    sides = [dict(re.findall(rf"({letter}_\d+) ([^)]+)", text)) for letter in "XY"]
    assert all([int(name[2:]) for name in side] == list(range(len(side))) for side in sides)
    return [[{name: float(value) for name, value in side.items()} for side in sides]]


def stated_tensors(text, networks):
    lines = iter(text.splitlines())
    found = []
    for network in networks:
        found.append([{}, {}])
        for head, name, kind, shape in (part for part in network[2:] if len(part) == 4):
            assert next(lines) == f"{name} {kind} {shape}"
            for index in np.ndindex(*ast.literal_eval(shape)):
                value = np.dtype("float64" if kind == "real" else kind).type(next(lines))
                element = f"{name}[{','.join(map(str, index))}]"
                found[-1][head == "declare-output"][element] = float(value)
    assert next(lines, None) is None
    return found


def flaw_of(folder, field, prop):
    listed = ast.literal_eval(field) if field.startswith("[") else None
    paths = [path for _, path in listed] if listed else field.split(";")
    stems = [name for name, _ in listed] if listed else [Path(path).stem for path in paths]
    name = f"{'_'.join(stems)}_{Path(prop).stem}.counterexample"
    commands = commands_in(contents(prop).decode())
    networks = [own for own in commands if own[0] == "declare-network"]
    text = contents(folder / name).decode()
    inputs, outputs = {}, {}
    sides = stated_tensors(text, networks) if networks else stated_pairs(text)
    for k, (given, stated) in enumerate(sides):
        computed = run(paths[min(k, len(paths) - 1)], given)
        error = max(abs(a - b) for a, b in zip(computed, stated.values(), strict=True))
        if error > OUTPUT_TOLERANCE * max(map(abs, stated.values())) >= 1e-9:
            return "its outputs are not those of a run"
        inputs |= given
        outputs |= dict(zip(stated, computed, strict=True))
    values = inputs | outputs
    for _, condition in (own for own in commands if own[0] == "assert"):
        slack = 0 if words_in(condition) & outputs.keys() else INPUT_TOLERANCE
        if not value_of(condition, values, slack):
            return "a run does not break the property"
    return None


def main(table):
    onnxruntime.set_default_logger_severity(4)
    scores = []
    for _, field, prop, prepared, verdict, seconds in csv.reader(table.read_text().splitlines()):
        assert re.fullmatch(WORDS, verdict) and min(float(prepared), float(seconds)) >= 0
        scores.append((verdict == "sat" and flaw_of(table.parent, field, prop)) or verdict)
    print(json.dumps(scores))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
