"""Act on a sentence: declare its subjects, and turn what else it says into equations."""

from lsq_checker import tree
from lsq_checker.claims import Relation
from lsq_checker.sizes import ONE, SCALAR, Symbol, describe
from lsq_checker.tree import Node, ShapeError, number, times, transpose

from .derivatives import Derivatives
from .names import Declared
from .readings import Facts
from .scopes import Definition
from .sentences import Description, description
from .statements import Equation, Sentence
from .syntax import Syntax, parts
from .typeset import Typesetter
from .usage import Key

_OF_ENTRIES = {
    "positive": {"positive"},
    "nonnegative": {"nonnegative"},
    "varying": {"varying"},
    "binary": {"binary"},
    "sign": {"sign"},
    "chance": {"positive", "below one"},
    "one-hot": {"one-hot", "binary"},
    "definite": {"definite"},
    "semidefinite": {"semidefinite"},
}
_SQUARE = {"symmetric", "diagonal", "definite", "semidefinite", "square", "identity", "skew"}
_SQUARE |= {"idempotent", "projection", "orthogonal", "invertible", "commute"}
_KINDS = ("ones", "identity", "diagonal", "orthonormal", "symmetric")  # The strongest first.
_BOUNDS = {"x > 0": {"positive"}, "x ≥ 0": {"nonnegative"}, "0 < x < 1": _OF_ENTRIES["chance"]}
_BOUNDS |= {"0 < x": {"positive"}, "0 ≤ x": {"nonnegative"}, "0 ≤ x ≤ 1": _OF_ENTRIES["chance"]}


def is_free(meaning: Derivatives, subject: Syntax) -> bool:
    if subject.op != "name":
        return False
    key = meaning.usage.key(subject)
    return not meaning.is_defined(key) and not (key.indices and key.capital in meaning.definitions)


def declare_shapes(meaning: Derivatives, sentence: Sentence) -> None:
    """A shape holds for the whole text, even if it is given after the name's first use."""
    said = description(sentence.before, sentence.after)
    for side in sentence.sides:
        if side.syntax and side.syntax.op == "name" and (said.shape or said.form):
            key = meaning.usage.key(side.syntax)
            if key not in meaning.declared and "reason" not in sentence.cues:
                meaning.declare(key, shape=said.shape, form=said.form)


def declare_sign(meaning: Derivatives, equation: Equation) -> bool:
    """Take in λ > 0 or 0 < yₙ < 1, if that is what this is and its name is free to be so."""
    words, names = [], []
    for side in equation.sides:
        if not side.syntax:
            return False
        words += [side.sign, side.syntax.text if side.syntax.op == "number" else "x"]
        if side.syntax.op != "number":
            names.append(side.syntax)
    facts = _BOUNDS.get(" ".join(words).strip())
    if not facts or not is_free(meaning, names[0]):
        return False
    key = meaning.usage.key(names[0])
    if meaning.size_called(key):
        return False
    if key.indices and meaning.declared.get(key.capital, Declared()).kind == "diagonal":
        key = key.capital
    old = meaning.declared.get(key, Declared())
    is_number = key.letter in "NELJZC" and key not in meaning.usage.vectors and not old.shape
    is_matrix = key.is_capital and not key.indices and not is_number and old.form != "scalar"
    if is_matrix and old.kind != "diagonal":
        fact = "definite" if "positive" in facts else "semidefinite"
        meaning.declare(key, form="square", kind="symmetric", facts=old.facts | {fact})
    else:
        meaning.declare(key, facts=old.facts | facts)
    meaning.scalars[names[0].place] = not is_matrix or bool(names[0].below)
    return True


def facts_of(meaning: Derivatives, sentence: Sentence, after_a_claim: bool) -> Facts:
    said, found = description(sentence.before, sentence.after), Facts()
    found.singular = "singular" in said.traits
    subjects = [side.syntax for side in sentence.sides if side.syntax]
    stated, in_margin = "assume" in sentence.cues, "reason" in sentence.cues
    if not subjects and said.vague and "exist" not in sentence.after:
        found.doubts = {Symbol("everything")}
    for subject in subjects:
        if subject.op in ("number", "ones"):
            meaning.declare(Key("1"), kind="ones")
            continue
        if sentence.after.startswith(":"):
            meaning.definitions.pop(meaning.usage.key(subject), None)
            meaning.declared.pop(meaning.usage.key(subject), None)
        free = is_free(meaning, subject)
        if said.withheld and not free:
            found.doubts |= meaning.node(subject).symbols
        if not free and not (said.traits or (stated and said.vague)):
            continue
        traits = set(said.traits)
        if free and "mean" in traits:
            _define_mean(meaning, subject, sentence.after)
            continue
        if free and in_margin and meaning.usage.key(subject) in meaning.declared:
            # A reason may not add to what was said of a name. If it tries, nothing is refuted.
            known = meaning.declared[meaning.usage.key(subject)]
            if traits and known.kind == "matrix" and not known.facts and "invertible" not in traits:
                found.doubts |= meaning.node(subject).symbols
            continue
        if free and not ("so" in sentence.cues and traits & _SQUARE - {"invertible", "square"}):
            traits -= _declare(meaning, subject, said, sentence, found)
        elif not stated and not in_margin:
            defined = any(x.op == "name" and not is_free(meaning, x) for x in parts(subject))
            found.is_claim = defined or after_a_claim or "so" in sentence.cues
        elif in_margin:
            traits &= {"invertible", "full column rank", "full row rank"}
        if traits or said.vague:
            node = meaning.node(subject)
            _relate(meaning, subject, node, traits, found)
            if said.vague and (free or stated):
                found.doubts |= node.symbols
    if len(subjects) == 2 and said.traits & {"commute", "orthogonal"}:
        _relate_pair(meaning, subjects, said, found)
    return found


def _define_mean(meaning: Derivatives, subject: Syntax, after: str) -> None:
    letter = subject.text[0] if subject.text[0] in "xty" else "x"
    if " target" in after or " t n" in after:
        letter = "t"
    key = meaning.usage.key(subject)
    symbol = Symbol(str(key), frozenset({"the mean"}))
    meaning.definitions[key] = Definition(symbol, key, (), (), Syntax("mean", text=letter), None)
    meaning.notes[f"{key} is taken to be the mean of the {letter}_n."] = None


def _declare(
    meaning: Derivatives, subject: Syntax, said: Description, sentence: Sentence, found: Facts
) -> set[str]:
    """Returns the traits that are now part of the name itself."""
    key, traits = meaning.usage.key(subject), set(said.traits)
    old = meaning.declared.get(key, Declared())
    is_matrix = key.is_capital and said.form not in ("scalar", "column", "row")
    shape, form = said.shape or old.shape, said.form or old.form
    if is_matrix and traits & _SQUARE and key.letter not in ("X", "X~"):
        form = "square"
    elif not key.is_capital and traits & {"unit", "ones", "one-hot", "orthogonal", "orthonormal"}:
        form = form or ("column" if key.indices < 2 else "")
    elif sentence.after == ": positive":
        form = "scalar"
    if is_matrix and "orthogonal" in traits:
        traits.add("orthonormal")
    if traits & {"definite", "semidefinite", "projection"}:
        traits.add("symmetric")
    if not is_matrix and not said.shape:
        traits -= {"symmetric", "diagonal", "orthonormal", "definite", "semidefinite"}
    if "diagonal" in (*traits, old.kind):
        traits |= {"positive"} if "definite" in traits else set()
        traits |= {"nonnegative"} if "semidefinite" in traits else set()
    kind = next((kind for kind in _KINDS if kind in (*traits, old.kind)), "matrix")
    facts = old.facts.union(*(_OF_ENTRIES[trait] for trait in traits & _OF_ENTRIES.keys()))
    if shape:
        rows, columns = map(meaning.guesses.typed, shape)
        is_scalar = (rows, columns) == SCALAR
        if (kind in ("symmetric", "diagonal") and rows is not columns) or (
            form == "scalar" and not is_scalar
        ):
            word = kind if form != "scalar" else form
            raise ShapeError(f"{describe((rows, columns))} is no shape for the word {word}")
    meaning.declared[key] = Declared(shape, form, kind, facts)
    latex = Typesetter({subject.place: not is_matrix and form != "column"})(subject)
    for word in sorted(traits & {*_KINDS, *_OF_ENTRIES} - {"varying"}):
        word = {"definite": "positive definite", "semidefinite": "positive semidefinite"}.get(
            word, word
        )
        word = {"chance": "between 0 and 1", "sign": "1 or -1", "binary": "0 or 1"}.get(word, word)
        found.kinds.append((rf"{latex} \text{{ is {word}}}", f"{key} is {word}"))
    used = {kind, *_OF_ENTRIES} - {"one-hot"}
    return used | ({"symmetric"} if kind == "diagonal" else set())


def _relate(meaning: Derivatives, subject: Syntax, a: Node, traits: set[str], found: Facts) -> None:
    name = Typesetter(meaning.scalars)(
        subject if subject.op in ("name", "group") else Syntax("group", (subject,))
    )
    indices = tree.free_indices(a)
    if (
        traits & {"one-hot", "sums to one", "centred"}
        and indices
        and (len(indices) == 2 or a.shape == SCALAR or "centred" in traits)
    ):
        for place, size in reversed(indices.items()):
            a = tree.stacked(a, place, size)
        name = Typesetter({})(
            Syntax("name", text=subject.text.upper() if a.shape[1] is not ONE else subject.text)
        )
    rows, columns = a.shape
    tall, wide = number(1, (rows, ONE)), number(1, (columns, ONE))
    one = r"\mathbf{1}"

    def state(left: Node, right: Node, latex: str, sign: str = "=") -> None:
        left, right = tree.alike(left, right, "this makes {} equal to {}")
        found.relations.append((Relation(left, right, sign), latex.replace("@", name)))

    if traits & {"symmetric", "projection"}:
        state(transpose(a), a, r"@^{\top} = @")
    if "skew" in traits:
        state(transpose(a), tree.negative(a), r"@^{\top} = -@")
    if traits & {"idempotent", "projection"}:
        state(times(a, a), a, r"@\,@ = @")
    if traits & {"orthonormal", "unit"} or ("orthogonal" in traits and columns is not ONE):
        state(
            tree.gram(a),
            tree.identity(columns),
            r"@^{\top}@ = " + ("1" if columns is ONE else r"\mathbf{I}"),
        )
    if "orthonormal rows" in traits:
        state(tree.gram(transpose(a)), tree.identity(rows), r"@\,@^{\top} = \mathbf{I}")
    if "centred" in traits:
        state(times(transpose(a), tall), number(0), rf"@^{{\top}}{one} = 0")
    if traits & {"sums to one", "one-hot"} and columns is not ONE:
        state(times(a, wide), tall, f"@{one} = {one}")
    elif traits & {"sums to one", "one-hot", "columns sum to one"}:
        state(
            times(transpose(a), tall),
            wide,
            rf"@^{{\top}}{one} = " + ("1" if columns is ONE else one),
        )
    if "first column ones" in traits:
        first = tree.unit(number(0), columns)
        meaning.first_unit = first
        state(times(a, first), tall, rf"@\,\mathbf{{e}}_1 = {one}")
        point = Key(subject.text.lower())
        if point in meaning.usage.keys and point not in meaning.definitions:
            x = meaning.look_up(point, [], [])
            state(times(transpose(x), first), number(1), rf"{point.letter[0]}_1 = 1")
    if "nonzero" in traits:
        state(a, number(0), r"@ \ne 0", "≠")
    if traits & {"semidefinite", "nonnegative"} or ("definite" in traits and not found.is_claim):
        state(a, number(0), r"@ \ge 0", "≥")
    if "positive" in traits or ("definite" in traits and found.is_claim):
        state(a, number(0), r"@ \gt 0", ">")
    if "invertible" in traits or ("definite" in traits and not found.is_claim):
        found.inverses.append(tree.inverse(a))
    if "full column rank" in traits:
        found.inverses.append(tree.inverse(a if rows is columns else tree.gram(a)))
    if "full row rank" in traits:
        found.inverses.append(tree.inverse(times(a, transpose(a))))
    if traits & {"diagonal", "identity", "ones", "mean"} and not found.is_claim:
        found.doubts |= a.symbols


def _relate_pair(
    meaning: Derivatives, subjects: list[Syntax], said: Description, found: Facts
) -> None:
    a, b = map(meaning.node, subjects)
    x, y = map(Typesetter(meaning.scalars), subjects)
    if "commute" in said.traits:
        sides = tree.alike(times(a, b), times(b, a), "{} cannot equal {}")
        found.relations.append((Relation(*sides), f"{x}{y} = {y}{x}"))
    elif a.shape[1] is ONE:
        found.relations.append(
            (Relation(times(transpose(a), b), number(0)), rf"{x}^{{\top}}{y} = 0")
        )
