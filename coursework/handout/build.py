"""Work out a master's variants for one cohort: their data, derivations and model answers."""

import hashlib
import re
from dataclasses import fields, replace
from typing import Any

from coursework import CourseworkError, problems

from . import solutions
from .archive import Handout, Task, Variant, load_reference
from .checks.cases import fresh, pack
from .master import Master
from .outline import Outline, Stamp

_EVALUATED = re.compile(r"\{eval\}`([^`]+)`")


def build(master: Master, seed: int) -> Handout:
    """The same master and seed always give the same hand-out."""
    variants, data = [], []
    for number in range(master.variants):
        variant = Variant(_seed(seed, number))
        names = load_reference(master.reference, variant.seed, number)
        data.append(names["data"]())
        names["given"] = fresh(data[-1])
        for part in master.parts:
            if part.kind == "derivation":
                place = f"In {master.name}.md, the derivation of question {part.question[1:]}"
                variant.tasks[part.question] = _task(part.source, names, place)
            elif part.kind == "answer":
                variant.answers[part.question] = _filled(part.source, names)
        variants.append(variant)

    questions = [replace(q, answer=variants[0].answers.get(q.name, "")) for q in master.questions]
    code = [part.source for part in master.parts if part.kind in ("given", "code")]
    solution = solutions.functions(code)
    prose = [part.source for part in master.parts if part.kind == "text"]
    outline = Outline(Stamp(master.name, master.version, seed), questions)
    made = Handout(outline, master.checks, master.reference, variants, pack(data), solution, prose)
    outline.stamp = replace(outline.stamp, edition=made.edition())
    return made


def _seed(cohort: int, variant: int) -> int:
    """Variant 0 has the data that the cohort's seed gave when a hand-out had no variants."""
    if variant == 0:
        return cohort
    return int.from_bytes(hashlib.sha256(f"{cohort} {variant}".encode()).digest()[:4])


def _task(source: str, names: dict[str, Any], place: str) -> Task:
    """A cell tagged derivation sets the fields of a Task, or names a family that has them."""
    keys = [field.name for field in fields(Task)]
    own = {name: value for name, value in names.items() if name not in keys}
    exec(source, own)
    found = {key: own[key] for key in keys if key in own}
    if "family" in own:
        found = _from_family(own["family"], names["SEED"], place) | found
    if not isinstance(found.get("milestones", ""), str):
        found["milestones"] = "\n".join(found["milestones"])
    if missing := [key for key in ("start", "goal", "lines") if not found.get(key)]:
        raise CourseworkError(f"{place} must set {' and '.join(missing)}, or name a family.")
    return Task(**{key: text.strip() for key, text in found.items()})


def _from_family(family: str, seed: int, place: str) -> dict[str, Any]:
    try:
        problem = problems.for_coursework(family, seed)
    except ValueError as error:
        raise CourseworkError(f"{place}: {error}") from None
    if problem.derivation is None:
        raise CourseworkError(f"{place} names {family}, whose problems are not derivations.")
    keys = ("given", "start", "goal", "milestones", "lines")
    return {"statement": problem.question} | {key: getattr(problem.derivation, key) for key in keys}


def _filled(answer: str, names: dict[str, Any]) -> str:
    return _EVALUATED.sub(lambda found: str(eval(found[1], names)), answer)
