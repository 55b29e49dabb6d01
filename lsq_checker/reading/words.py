"""The English that turns up round a derivation, and the names of the Greek letters."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_LOWER = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho "
    "sigma tau upsilon phi chi psi omega"
)
_LETTERS = dict(zip(_LOWER.split(), "αβγδεζηθικλμνξοπρστυφχψω", strict=True))
GREEK = _LETTERS | {name.title(): letter.upper() for name, letter in _LETTERS.items()}
GREEK_NAMES = {letter: name for name, letter in GREEK.items()}
GREEK |= {f"var{name}": GREEK[name] for name in ("epsilon", "theta", "phi", "rho", "pi")}
GREEK |= {"eps": "ε", "lam": "λ", "lamda": "λ", "lmbda": "λ", "ell": "ℓ"}

# Any other run of two or three letters is a product.
SHORT = _set("""
    an as at be by do eq ie eg if in is it me my no of oh ok on or so to up us vs we
    add aim all and any are bit but can col did dim dot due end eqn far few fit fix for get got had
    has hat how iff its key law let lhs low map may mix new nil non nor not now odd off old one opt
    our out own per put qed raw rhs row say see set six ten the too top try two use via was way who
    why wrt yes yet you see def cf
""")
ACRONYMS = _set("PSD SPD PD SVD OLS WLS MLE MAP QED IRLS PRML LDA NB FOC WLOG OK GD SGD")
LONG_NAMES = _set("RSS SSE SSR MSE NLL LHS RHS TSS ESS SST LL CE")
NOUNS = _set("loss cost error err penalty residual objective obj bias mean net var")
LABELS = _set("ML MLE MAP LS OLS WLS GLS ls ols ml map new old opt min max reg aug tot")

THEREFORE = _set("""
    so hence thus therefore then gives give giving implies yields yielding get obtain i.e. ie iff
    follows leaves becomes solving rearranging equivalently consequently finally means whence
""")
BECAUSE = _set("since because as by using use uses from via cf")
WHERE = _set("where with here")
PROVIDED = _set("if when whenever provided assuming for at given under")
ASSUME = _set("""
    assume assuming assumption assumptions suppose supposing given if satisfies satisfy satisfying
    such s.t. subject constraint premise provided require when whenever obeys obey hypothesis
""")
LET = _set("let define defining write writing denote put call introduce take choose")
IS = _set("""
    is are be has have having being denotes denote contains includes depends varies sum sums
    add adds
""")
TO_ZERO = _set("""
    zero stationary vanish vanishes vanishing minimum minimise minimize minimising minimizing
    optimum maximum maximise maximize set setting equate equating critical foc
""")
OF_THE_DATA = _set("""
    centred centered centring centering mean orthogonal orthonormal normalised normalized unit sum
    sums one-hot eigenvector eigenvalue normal symmetric idempotent projection whitened ones bias
    intercept data targets know holds hold commute standardised standardized uncorrelated
""")
NEXT = _set("now next also then")
BY = _set("to wrt w.r.t. w.r.t")
ANSWERS = _set("solution minimiser minimizer answer result optimum estimate estimator")
HEDGES = _set("almost nearly approximately roughly maybe perhaps probably possibly usually often")
OPERATIONS = _set("plus minus times over squared cubed transposed divided multiplied")

# These say what a name is for, and nothing that a step could rest on.
HARMLESS = _set("""
    a an the of and or with in to as its their our all any each every some both also just only still
    now here by for from on at per is are be has have that which whose it we size shape length
    dimension dimensions dimensional dim dims entries entry elements components real valued
    real-valued matrix matrices vector vectors column columns row rows scalar scalars number numbers
    constant constants fixed given known unknown arbitrary general generic free data design feature
    features input inputs target targets label labels output outputs response responses weight
    weights parameter parameters coefficient coefficients bias biases intercept offset sample
    samples point points example examples observation observations class classes training test new
    regularisation regularization regulariser regularizer penalty ridge strength learning rate step
    direction perturbation small change error loss cost function objective sigmoid logistic basis
    augmented prior noise variance precision independent depend depends does not same one two three
    activation activations logit logits score scores stacked stacking th tall wide square model
    linear other another second first transformation squares sum-of-squares usual standard index
""")
KNOWN = HARMLESS | THEREFORE | BECAUSE | WHERE | PROVIDED | ASSUME | LET | IS | TO_ZERO | SHORT
KNOWN |= OF_THE_DATA | _set("""
    again above after answer apply before but case chain check claim collect combine compute
    consider constant convex correct cross cyclic derivative differentiate done drop equal evaluate
    expand fact factor find gather goal gradient group hessian identity inverse lemma linear
    meanwhile moreover multiply next note observe otherwise plug product proof prove pull recall
    result right rule show simplify solve split start substitute swap symmetry term then there this
    trace transpose trick true verify want when while will invertible diagonal positive residual
    that what
""")


def is_english(word: str) -> bool:
    """Whether it is surely a word, and no mistyped piece of mathematics."""
    word = word.lower()
    endings = ("ing", "ed", "ly", "ion", "ity", "es", "ts", "rs", "ns", "ive", "al", "ent", "ce")
    return word in KNOWN or word.upper() in ACRONYMS or word.endswith(endings) or not word.isalpha()
