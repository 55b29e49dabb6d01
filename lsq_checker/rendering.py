"""A report as text, as Markdown and as LaTeX. In each, what the reader typed stays inert."""

import re
from typing import Any

Data = dict[str, Any]
_LABELS = {"false": "✗ False.", "undecided": "?", "shapes": "✗", "unreadable": "✗ Unreadable."}
_TICKS = {"proved": "  ✓", "given": "  (given)"}
_LATEX_TICKS = {"proved": r"\;\;\checkmark", "given": r"\quad\text{(given)}"}
_SHORT_LEADS = ("let", "assume", "so", "hence", "thus", "therefore", "then", "suppose", "where")


def _explanation(line: Data) -> str:
    example = line["counterexample"]["text"] if line["counterexample"] else ""
    return f"{line['message']} {example}".strip()


def _source(line: Data) -> str:
    """The whole line as typed, with a ^ under the place where reading stopped."""
    text: str = line["text"].replace("\t", " ")
    indent = len(text) - len(text.lstrip())
    if line["verdict"] == "unreadable" and line["column"] is not None:
        return f"{text.strip()}\n{' ' * (line['column'] - indent)}^"
    return text.strip()


def _footnotes(data: Data) -> list[str]:
    guessed = [f"{x['name']} is {x['shape']}" for x in data["shapes"] if x["guessed"]]
    notes = [f"Guessed: {', '.join(guessed)}."] if guessed else []
    if data["invertible"] and data["premises"]:
        notes.append(f"Must be invertible: {', '.join(x['text'] for x in data['invertible'])}.")
    return [*notes, *data["notes"]]


def as_text(data: Data) -> str:
    blocks = []
    for line in data["lines"]:
        blocks.append(_source(line) + _TICKS.get(line["verdict"], ""))
        if line["message"]:
            blocks.append(f"{_LABELS.get(line['verdict'], '')} {_explanation(line)}".strip())
    return "\n".join([*blocks, *_footnotes(data), data["message"]])


def inert(text: str) -> str:
    """Text that means nothing to Markdown, to HTML or to MathJax."""
    return re.sub(r"[*_`<>\[\]&#|~!]", r"\\\g<0>", re.sub(r"[$\\]", "", text))


def _with_lead(line: Data) -> tuple[str, str]:
    """Its LaTeX, after a word such as "so" if that is its whole remark, and any other remark."""
    word = line["remark"].lower()
    if word == "⇒":
        return rf"\Rightarrow {line['latex']}", ""
    if word in _SHORT_LEADS and line["latex"]:
        return rf"\text{{{word} }} {line['latex']}", ""
    return line["latex"], line["remark"]


def as_markdown(data: Data) -> str:
    blocks = []
    for line in data["lines"]:
        latex, remark = _with_lead(line)
        if line["kind"] == "unread":  # In an indented block, Markdown means nothing.
            blocks.append(re.sub("(?m)^", "    ", _source(line)))
        elif remark:
            blocks.append(f"*{inert(remark).strip()}*")
        if latex:
            blocks.append(f"$$\n{latex}{_LATEX_TICKS.get(line['verdict'], '')}\n$$")
        if line["message"]:
            label = f"**{_LABELS[line['verdict']]}** " if line["verdict"] in _LABELS else ""
            blocks.append(label + inert(_explanation(line)))
    if data["task"] and not data["solved"]:
        blocks.append(f"$$\n\\text{{Goal: }} {data['task']['goal_latex']}\n$$")
    return "\n\n".join([*blocks, *map(inert, _footnotes(data)), inert(data["message"])])


def as_latex(lines: list[Data]) -> str:
    """An aligned block, which reads back in."""
    rows = []
    for line in lines:
        latex, remark = _with_lead(line)
        if remark and (line["is_sentence"] or not latex):
            rows.append("&" + _prose(remark))
        elif latex:
            if line["kind"] == "premise" and re.search("assum|suppos|given", remark.lower()):
                latex, remark = rf"\text{{assume }} {latex}", ""
            aligned = re.sub(r"(?:^| )(=|\\[gl][et])(?= )", r" &\1", latex, count=1).strip()
            rows.append(f"{aligned} && {_prose(remark)}" if remark else aligned)
    return "\\begin{aligned}\n" + " \\\\\n".join(rows) + "\n\\end{aligned}" if rows else ""


def _prose(text: str) -> str:
    """With only the characters that are safe inside \\text."""
    safe = re.sub(r"[^\w ,.:;()'=+×/-]|_", "", text.replace("^T", "'")).strip()
    return rf"\text{{{safe}}}"
