"""Every small change to a solution's functions must cost points, or be shown to change nothing."""

import ast
import copy

import pytest

from coursework.grading.checking import Checker
from coursework.grading.remote import Python
from coursework.handout.outline import names

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.Mod: [ast.FloorDiv],
    ast.Eq: [ast.NotEq, ast.LtE, ast.GtE],
    ast.NotEq: [ast.Eq, ast.Lt],
    ast.Lt: [ast.Gt, ast.LtE],
}
WORDS = {"any": "all", "all": "any", "argmax": "argmin", "min": "max", "std": "var", "sum": "max"}
WORDS |= {"ones": "zeros", "zeros": "ones", "pinv": "inv", "mean": "min", "int": "round"}

IMMUTABLE = ("ridge", "m", "k", "K", "seed", "fit")
# The right result, but an argument is changed afterwards.
SPOILER = """
def {name}(*arguments, right={name}):
    result, given = right(*arguments), arguments[{place}]
    given[:] = given[:1] * 2 if isinstance(given, list) else np.zeros_like(given)
    return result
"""

# Each of these still answers the question as it is asked.
HARMLESS = {
    "1-derive": {
        "fit: return np.linalg.lstsq(rows, aims)[0]",
        "targets: T = np.asarray(labels)[:, None] == classes",
    },
    "2-break": {
        "leverage: Xt = np.hstack([np.ones((len(X), 2)), X])",
        "leverage: return np.einsum('ni,in->n', Xt, np.linalg.pinv(Xt))",
        "pile_needed: return int(-margin / rate) + 1 if rate <= 0 else np.inf",  # but for rate = 0
        "pile_needed: return int(-margin // rate) + 1 if rate < 0 else np.inf",
        "pile_needed: towards_winner = np.sign(vt @ W @ [-1, 1]) / np.array([-1, 1])",
        "pile_needed: towards_winner = vt @ W @ [-1, 1] * np.array([-1, 1])",
    },
    "3-judge": {
        "folds: by_class = shuffled[np.argsort(labels[shuffled])]",
        "folds: fold = np.empty(len(labels))",
        "held_out: T, predicted = (model.one_hot(labels), np.empty_like(fold))",
        "standardise: centre, constant = (train.mean(axis=0), (train == train[-1]).all(axis=0))",
        "standardise: centre, constant = (train.mean(axis=0), (train == train[1]).all(axis=0))",
        "tuned_fit: for number in range(6):",
        "tuned_fit: inner = np.arange(len(T)) % 5",
        "tuned_fit: total = -1.0",
        "tuned_fit: total = 1.0",
    },
}


def changes(node, arguments):
    """Each small change to one node."""

    def with_(**fields):
        changed = copy.copy(node)
        changed.__dict__.update(fields)
        return changed

    match node:
        case ast.BinOp():
            yield from (with_(op=other()) for other in OPERATORS.get(type(node.op), []))
            yield from (node.left, node.right)
        case ast.AugAssign():
            yield from (with_(op=other()) for other in OPERATORS[type(node.op)])
            yield ast.Pass()
        case ast.Compare():
            yield from (with_(ops=[other()]) for other in OPERATORS[type(node.ops[0])])
        case ast.UnaryOp():
            yield node.operand
        case ast.Constant(value=int() | float()):
            yield from (ast.Constant(node.value + step) for step in (1, -1))
        case ast.Attribute(attr="T"):
            yield node.value
        case ast.Attribute() if node.attr in WORDS:
            yield with_(attr=WORDS[node.attr])
        case ast.Name(ctx=ast.Load()) if node.id in WORDS:
            yield with_(id=WORDS[node.id])
        case ast.Name(ctx=ast.Load()) if node.id in arguments:
            yield from (with_(id=other) for other in arguments if other != node.id)
        case ast.Subscript(ctx=ast.Load()):
            yield node.value
        case ast.Call():
            yield from node.args[:1]
            if node.keywords:
                yield with_(keywords=[])
        case ast.If():
            yield ast.Pass()
        case ast.IfExp():
            yield from (node.body, node.orelse)


def mutants(function):
    """(the line that changed, the function's new source)"""
    arguments = [argument.arg for argument in function.args.args]
    lines = ast.unparse(function).splitlines()
    for node in ast.walk(function):
        for change in changes(node, arguments):
            source = ast.unparse(copy.deepcopy(function, {id(node): change}))
            yield "; ".join(x.strip() for x in source.splitlines() if x not in lines), source
    for place, argument in enumerate(arguments):
        if argument not in IMMUTABLE:
            yield f"spoils {argument}", SPOILER.format(name=function.name, place=place)


@pytest.mark.parametrize("name", names())
def test_no_wrong_mutant_gets_full_marks(name, handouts, worker):
    handout, survivors, count = handouts[name], set(), 0
    python = Python(worker, handout.arrays(0), [])
    worker.allow(600)
    python.run(f"import checks\ngiven = checks.load()\n{handout.solution}")
    for function in ast.parse(handout.solution).body:
        called = getattr(function, "name", "")
        places = [n for n, c in enumerate(handout.checks) if c.points and called in c.answers]
        # Any feature that classifies well is a right answer.
        if not places or called == "extra_feature":
            continue
        checkers = [Checker(python, handout, 0, only=[place]) for place in places]
        assert not any(checker.run([]).lost for checker in checkers)
        for change, source in mutants(function):
            count += 1
            assert python.run(source) == ""
            if not any(checker.run([]).lost for checker in checkers):
                survivors.add(f"{called}: {change}")
            python.run(ast.unparse(function))
    assert count > 100
    assert survivors == HARMLESS[name]
