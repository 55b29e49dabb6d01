"""A derivation earns its marks by proved steps, on the student's own variant."""

import pytest

from coursework.grading import derivations, variants
from coursework.grading.result import Result
from coursework.handout.outline import derivation_cell
from coursework.intake.submissions import Cell

# On variant 3 the penalty is 3 ||W - V||^2.
VARIANT = 3
EXPANDED = """dE/dW
= d/dW (1/2 tr((XW - T)' C (XW - T)) + 3 tr((W - V)'(W - V)))
= d/dW (1/2 tr(W'X'CXW) - tr(W'X'CT) + 1/2 tr(T'CT) + 3 tr(W'W) - 6 tr(W'V) + 3 tr(V'V))
"""
GRADIENT = "X'C(XW - T) + 6(W - V)"
SOLVING = f"""dE/dW = 0
{GRADIENT} = 0
(X'CX + 6I) W = X'CT + 6V
"""


@pytest.fixture
def marked(handouts):
    """marked(question, text, *further cells under its heading) -> a Result."""

    def mark(name, text, *more):
        handout, result = handouts["1-derive"], Result("ok")
        (question,) = [q for q in handout.outline.questions if q.name == name]
        cells = [
            Cell("markdown", question.prompt),
            Cell("code", derivation_cell(name, text)),
            *more,
        ]
        derivations.mark(result, cells, handout, VARIANT)
        return result

    return mark


@pytest.mark.parametrize(
    "question, text, points",
    [
        ("q4", f"{EXPANDED}= {GRADIENT}", 8),
        ("q4", f"{EXPANDED}= (X'CX + 6I) W - X'CT - 6V", 8),
        ("q4", f"{EXPANDED}= X'C(XW + T) + 6(W - V)", 6),
        ("q4", f"dE/dW\n= {GRADIENT}", 2),
        ("q4", f"dE/dW\n= dE/dW + 0\n= {GRADIENT} + W - W\n= {GRADIENT}", 2),
        ("q4", f"tr(X'X) = tr(XX')\n(XW)' = W'X'\ndE/dW = {GRADIENT}", 2),
        ("q4", "dE/dW\n= X'(XW - T)", 0),
        ("q4", "dE/dW\n= ...", 0),
        ("q6", f"{SOLVING}W = inv(X'CX + 6I)(X'CT + 6V)", 6),
        ("q6", f"{SOLVING}W = inv(X'CX/6 + I)(X'CT/6 + V)", 6),
        ("q6", f"{SOLVING}W = inv(X'CX + 6I)(X'CT - 6V)", 4.5),
        ("q6", "dE/dW = 0\nW = inv(X'CX + 6I)(X'CT + 6V)", 1.5),
        ("q6", "dE/dW = 0\n...", 0),
    ],
)
def test_points(question, text, points, marked):
    result = marked(question, text)
    assert (result.points(question), result.referred, result.flags) == (points, {}, [])


def test_a_line_that_cannot_be_read_goes_to_a_person(marked):
    result = marked("q4", f"{EXPANDED}= X'C(XW - T) @@ 6(W - V)")
    assert "line 4" in result.referred["q4"] and "@@" in result.referred["q4"]
    assert "proved" in result.referred["q4"] and result.points("q4") == 3


def test_working_in_words_goes_to_a_person(marked):
    words = "Expand both squares, then differentiate each trace by the usual rules."
    assert list(marked("q4", f"{words}\ndE/dW = {GRADIENT}").referred) == ["q4"]


def test_a_slip_in_the_last_line_is_named(marked):
    checks = marked("q4", f"{EXPANDED}= X'C(XW + T) + 6(W - V)").checks["q4"]
    assert "Line 4 is wrong" in checks[-1]["message"] and "sign" in checks[-1]["message"]


@pytest.mark.parametrize(
    "ending",
    [
        "(X'CX + 6I) W = X'CT - 6V\nW = inv(X'CX + 6I)(X'CT - 6V)",
        "(X'CX + 6) W = X'CT + 6V\nW = inv(X'CX + 6)(X'CT + 6V)",
    ],
)
def test_a_slip_that_is_carried_through_goes_to_a_person(ending, marked):
    result = marked("q6", f"dE/dW = 0\n{GRADIENT} = 0\n{ending}")
    assert result.points("q6") == 1.5 and result.referred["q6"].startswith("Line")


@pytest.mark.parametrize(
    "cell",
    [
        Cell("markdown", "", pictures={"photo.jpg": "data:image/jpeg;base64,AA=="}),
        Cell("markdown", "Expanding the trace gives $X^TCR + 6(W - V)$."),
        Cell("code", 'text = "dE/dW = 0"\ncheck_steps(text)'),
    ],
)
def test_work_outside_the_pad_goes_to_a_person(cell, marked):
    assert list(marked("q4", "dE/dW\n= ...", cell).referred) == ["q4"]


def test_a_friends_derivation_is_marked_on_its_variant_and_flagged(handouts, marked):
    theirs = handouts["1-derive"].variants[7].tasks["q4"].lines
    result = marked("q4", theirs)
    assert result.points("q4") == 8 and "another variant (7)" in result.flags[0]
    assert theirs in result.model_answers["q4"]


def test_no_two_variants_of_assignment_1_are_alike(handouts):
    handout = handouts["1-derive"]
    arrays = [handout.arrays(number) for number in range(17)]
    assert len({variant.tasks["q4"].goal for variant in handout.variants}) == 17
    assert len({own["X"].tobytes() for own in arrays}) == 17
    assert len({own["example_gradient"].tobytes() for own in arrays}) == 17
    assert len({variant.answers["q10"] for variant in handout.variants}) == 17


@pytest.mark.parametrize(
    "entered, roster, variant, flag",
    [
        ('"V008-12"', [], 812 % 17, ""),
        ("812", ["ann", "V00000812"], 812 % 17, ""),
        ("'813'", ["V00000812"], 813 % 17, "somebody else's variant"),
        ('"829"', ["812"], 812 % 17, "the roster has 812"),
        ('""', ["812"], 812 % 17, "no student number"),
        ('""', [], 0, "no student number"),
    ],
)
def test_the_variant_is_the_one_that_the_work_was_done_on(entered, roster, variant, flag):
    code = [f"checks.student_number({entered})", '# checks.student_number("5")']
    chosen, flags = variants.choose(code, roster, 17)
    assert chosen == variant and len(flags) == bool(flag) and flag in "".join(flags)
