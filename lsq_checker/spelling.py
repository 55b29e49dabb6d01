"""Write a small tree out for the reader, such as a matrix that must be invertible."""

from . import tree
from .reading.typeset import name_latex
from .sizes import SCALAR
from .tree import Node


def spelling(node: Node) -> tuple[str, str]:
    """As plain text, and as LaTeX."""
    return _written(node, latex=False), _written(node, latex=True)


def unknown_latex(name: str, is_scalar: bool) -> str:
    """Of an unknown's name, such as w_{ML}."""
    letter, _, below = name.partition("_")
    return name_latex(letter, below.strip("{}"), not is_scalar)


def _written(node: Node, latex: bool) -> str:
    def part(x: Node, *loose: str) -> str:
        return f"({_written(x, latex)})" if x.op in loose else _written(x, latex)

    if node.op in (*tree.UNKNOWNS, "named") and not node.value.name.startswith("@"):
        name = node.value.name.partition("#")[0].replace("·", "")
        return unknown_latex(name, node.shape == SCALAR) if latex else name
    raised = {
        "transpose": ("'", r"\top"),
        "inverse": ("^-1", "-1"),
        "pseudo-inverse": ("^+", r"\dagger"),
    }
    match node.op:
        case "transpose" | "inverse" | "pseudo-inverse":
            base = part(node.args[0], "add", "times", "sum", *raised)
            return f"{{{base}}}^{{{raised[node.op][1]}}}" if latex else base + raised[node.op][0]
        case "add":
            return " + ".join(map(part, node.args)).replace("+ -", "- ")
        case "times" | "entry":
            factors = [part(x, "add") for x in node.args]
            sign = "-" if factors[0] == "-1" else ""
            return sign + (" " if latex else "").join(factors[len(sign) :])
        case "number" | "identity":
            text = "I" if node.op == "identity" else str(node.value)
            return rf"\mathbf{{{text}}}" if latex and node.shape != SCALAR else text
        case "unit":
            return f"e_{{{part(node.args[0])}}}" if latex else f"e_{part(node.args[0])}"
        case "named":
            return part(node.args[0], "add", "times")
        case "sum":
            return (r"\sum " if latex else "Σ ") + part(node.args[0], "add")
    name = node.value if node.op == "call" else node.op
    inside = ", ".join(map(part, node.args))
    return rf"\operatorname{{{name}}}({inside})" if latex else f"{name}({inside})"
