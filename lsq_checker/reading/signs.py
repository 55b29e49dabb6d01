"""The many spellings of each sign, in plain typing, Unicode and LaTeX."""


def _table(text: str) -> dict[str, tuple[str, str]]:
    """Each line has a kind, the token's text, and its spellings."""
    rows = (line.split() for line in text.strip().splitlines())
    return {spelling: (kind, plain) for kind, plain, *spellings in rows for spelling in spellings}


SIGNS = _table(r"""
    arrow ⇒ => ==> <=> <==> -> --> ⇒ ⟹ ⇔ ⟺ → ⟶ ∴ \Rightarrow \implies \iff \Leftrightarrow \to
    arrow ⇒ \Longrightarrow \Longleftrightarrow \rightarrow \longrightarrow \therefore
    relation = = == ≡ \equiv
    relation := := ≔ ≜ ← \coloneqq \triangleq \leftarrow \gets
    relation =: =: \eqqcolon
    relation ≥ >= ≥ ⩾ ⪰ ≽ \ge \geq \geqslant \succeq
    relation ≤ <= ≤ ⩽ ⪯ \le \leq \leqslant \preceq
    relation > > ≻ \gt \succ
    relation < < ≺ \lt \prec
    relation ≠ != =/= ≠ \ne \neq
    relation ≈ ≈ ∝ ~= \approx \propto \simeq \sim
    word in ∈ \in
    word for ∀ \forall
    word because ∵ \because
    word done ✓ ✔ ∎ □ ■ \checkmark \qed \square \blacksquare \Box
    stop ; ; \\ \newline \cr
    + + +
    - - - − – ‐
    * * * @ ∗ .dot \ast
    * × × \times
    · · · ⋅ • \cdot \bullet
    ⊙ ⊙ ⊙ ∘ .* \odot \circ
    / / / ./ ÷ \div
    ^ ^ ^ **
    ' ' ' ’ ′ .T \prime
    top T ⊤ \top \intercal \T \transpose
    † † † \dagger \dag
    mark * ⋆ ★ \star
    mark ~ ~ ˜
    ( ( ( \{ \lbrace
    ) ) ) \} \rbrace
    [ [ [ \lbrack
    ] ] ] \rbrack
    ⟨ ⟨ ⟨ \langle
    ⟩ ⟩ ⟩ \rangle
    ‖ ‖ || ‖ ∥ \| \Vert \lVert \rVert \parallel
    | | | \vert \lvert \rvert \mid
    , , ,
    : : : \colon
    ∂ ∂ ∂ \partial
    ∇ ∇ ∇ \nabla \grad
    ∑ ∑ ∑ \sum
    ∑ ∏ ∏ \prod
    frac frac \frac \dfrac \tfrac \cfrac \nicefrac
    function sqrt √
    number 1/2 ½
    number 1/3 ⅓
    number 1/4 ¼
    number 3/4 ¾
    reals R ℝ \R \Reals
    dots ... ... .. … ⋯ \dots \ldots \cdots
""")
