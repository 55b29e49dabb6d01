"""Settle the tokens whose meaning depends on how the rest of the text uses them."""

from .cursor import END
from .tokens import Token


def settled(rows: list[list[Token]]) -> list[list[Token]]:
    """Is Σ a sum or a matrix, T1 a name or T times the ones, ΔW a name or a product, w* a name?"""
    flat = [token for row in rows for token in (*row, END)] + [END] * 3
    runs = list(zip(flat, flat[1:], flat[2:], flat[3:], strict=False))
    matrices = {a.text for a, *rest in runs if a.text in ("Σ", "Π") and _is_matrix(a, *rest)}
    numbered = {a.text for a, b, _, _ in runs if _has_digit(a, b) and b.text != "1"}
    alone = {a.text for a, b, _, _ in runs if a.kind == "name" and not _has_digit(a, b)}
    factors = {a.text for a, b, _, _ in runs if a.kind == "name" and (b.kind != "name" or b.gap)}
    starred = {
        a.text
        for a, b, c, _ in runs
        if _is_star(a, b) and not _is_operand(c) and c.kind not in "‖|"
    }
    result = []
    for row in rows:
        tokens: list[Token] = []
        for token, after, then in zip(row, [*row[1:], END], [*row[2:], END, END], strict=False):
            last = tokens[-1] if tokens else END
            if token.kind == "Σ":
                over_one = after.kind == "sub" and len(after.text.partition("=")[0]) == 1
                summed = over_one and (then.kind != "^" or "=" in after.text) and then.kind != "end"
                if token.text in matrices and not (summed and after.text[0] in "ijklmn"):
                    token = token._replace(kind="name")
                else:
                    token = token._replace(kind="∑", text="∑" if token.text == "Σ" else "∏")
            elif _has_digit(last, token) and not (
                len(tokens) > 1 and tokens[-2].kind in ("^", "frac")
            ):
                ones = token.text == "1" and last.text in alone - numbered - {"N"}
                if not ones and not (token.text == "1" and after.kind == "sub") and not token.bold:
                    token = token._replace(kind="sub")
            elif _is_star(last, token):
                name = next((x.text for x in reversed(tokens) if x.kind == "name"), "")
                opens = (
                    after.kind in ("‖", "|") and sum(x.kind == after.kind for x in tokens) % 2 == 0
                )
                if not (_is_operand(after) or opens) or (after.gap and name in starred):
                    token = token._replace(kind="mark")
            elif (
                last.text in ("Δ", "δ")
                and last.text not in factors
                and token.kind == "name"
                and token.text in "WwXxθβ"
            ):
                token = tokens.pop()._replace(text=last.text + token.text, bold=token.bold)
            tokens.append(token)
        result.append(tokens)
    return result


def with_numpy_stars(row: list[Token], rows: list[str]) -> list[Token]:
    """Beside @, a * may multiply entry by entry, so it is told apart as ∗."""
    return [
        x._replace(text="∗") if x.kind == "*" and rows[x.row].startswith("*", x.column) else x
        for x in row
    ]


def _is_matrix(a: Token, b: Token, c: Token, d: Token) -> bool:
    if a.kind == "name" or a.bold:
        return True
    if b.kind == "sub":
        b, c = c, d
    if b.kind == "^":
        return c.kind in ("-", "top") or c.text == "T" or (c.kind == "{" and d.kind != "name")
    return b.kind in ("relation", "'", ")", ":", ",", "+", "|", "end") or b.text in (
        "is",
        "be",
        "in",
    )


def _has_digit(a: Token, b: Token) -> bool:
    return a.kind == "name" and b.kind == "number" and not b.gap and b.text.isdigit()


def _is_star(a: Token, b: Token) -> bool:
    return a.kind in ("name", "mark", "sub") and b.kind == "*" and b.text == "*" and not b.gap


def _is_operand(token: Token) -> bool:
    if token.kind == "-":
        return not token.gap
    return token.kind in (
        "name",
        "number",
        "function",
        "(",
        "[",
        "{",
        "⟨",
        "frac",
        "∑",
        "Σ",
        "∂",
        "∇",
    )
