"""Which hand-out grades a folder. Once chosen it stays, until the instructor says otherwise."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import astuple, dataclass, replace
from pathlib import Path

from coursework import CourseworkError
from coursework.handout import kept, master, released
from coursework.handout.archive import Handout
from coursework.handout.build import build
from coursework.handout.outline import Stamp
from coursework.handout.proof import prove
from coursework.intake.submissions import Submission
from coursework.store import Store

# In the store: the digest of the hand-out that grades the folder, and of the one for which the
# results of an earlier release are taken to stand.
CURRENT, INHERITED = "handout", "handout of inherited results"


@dataclass
class Wish:
    """What the instructor said about the hand-out. ``mend`` asks for everyone to be regraded."""

    name: str
    seed: int | None = None
    archive: Path | None = None
    mend: bool = False


def choose(wish: Wish, store: Store, notebooks: Callable[[], Iterable[Submission]]) -> Handout:
    """``notebooks`` opens the class's, and is called only if the folder has no hand-out yet."""
    current = _current(store)
    if wish.archive:
        chosen = kept.read(wish.archive)
        if (theirs := chosen.outline.stamp.name) != wish.name:
            raise CourseworkError(f"{wish.archive} grades {theirs}, not {wish.name}.")
    elif current and wish.seed in (None, current.outline.stamp.seed):
        chosen = current
    else:
        chosen = _given(wish, store, notebooks())
    before = current or chosen
    if wish.mend and not wish.archive:
        chosen = _mended(chosen)
    if before.digest != chosen.digest:
        print(f"The checks for {chosen.outline.stamp} now differ from those before:")
        print(*(f"  {change}" for change in kept.changes(before, chosen)), sep="\n")
    elif wish.mend and current:
        print("No check has changed.")
    return chosen


def remember(handout: Handout, wish: Wish, store: Store) -> None:
    """The folder keeps its own copy, and so can be graded on any machine."""
    if not _copy(store, handout.digest).exists():
        kept.save(handout, _copy(store, handout.digest))
    if store.setting(CURRENT) is None and not wish.mend:
        if store.is_graded and store.outline.stamp == handout.outline.stamp:
            store.set(INHERITED, handout.digest)
    elif wish.mend:
        store.set(INHERITED, None)
    store.set(CURRENT, handout.digest)


def _copy(store: Store, digest: str) -> Path:
    return store.path / "results" / "handouts" / f"{digest}.zip"


def _current(store: Store) -> Handout | None:
    digest = store.setting(CURRENT)
    return kept.read(_copy(store, digest)) if digest and _copy(store, digest).exists() else None


def _given(wish: Wish, store: Store, notebooks: Iterable[Submission]) -> Handout:
    """The one that most notebooks came from. The others' rows will say so.

    A stamp only chooses among hand-outs that were really made, so editing one gains nothing. The
    exception is a hand-out from before they were kept.
    """
    signs: dict[tuple[object, ...], list[str]] = {}
    for one in notebooks:
        if one.stamp and one.stamp.name == wish.name and wish.seed in (None, one.stamp.seed):
            signs.setdefault(astuple(one.stamp), []).append(released.signs(one.cells))
    votes = Counter({stamp: len(own) for stamp, own in signs.items()})
    stamp = Stamp(*votes.most_common(1)[0][0]) if votes else None  # type: ignore[arg-type]
    if store.is_graded and wish.seed in (None, store.outline.stamp.seed):
        stamp = store.outline.stamp
    if found := kept.find(wish.name, stamp, wish.seed):
        return found

    source = master.read(wish.name)
    if stamp and not stamp.edition and stamp.version != source.version:
        if found := released.of_the_book(stamp, signs.get(astuple(stamp), [])):
            print(f"No copy of {stamp} was kept, so it is graded by its release's own checks.")
            print("If you changed them, give --archive and your autograder.zip, with --mend.")
            return found
    elif stamp and not stamp.edition:
        print(f"No copy of {stamp} was kept, so it is graded by today's master.")
        return build(replace(source, variants=1), stamp.seed)
    elif wish.seed is not None:
        print(f"No hand-out with seed {wish.seed} was kept, so it is made from today's master.")
        return build(source, wish.seed)
    raise CourseworkError(
        f"{kept.folder()} has no copy of {stamp or wish.name}. Give --archive and the "
        "autograder.zip made with that hand-out; or --seed, to grade by today's master."
    )


def _mended(given: Handout) -> Handout:
    """Today's checks, for the very tasks and data that students have."""
    stamp = given.outline.stamp
    source = replace(master.read(stamp.name), variants=len(given.variants))
    mended = build(source, stamp.seed)
    if source.version != stamp.version or mended.edition() != given.edition():
        raise CourseworkError(
            f"Today's master has other data, questions or points than {stamp}, so its checks "
            "cannot grade that hand-out. Undo those changes, and keep only the mended checks."
        )
    mended.outline.stamp, mended.prose = stamp, given.prose
    if mended.digest != given.digest:
        prove(source, mended)
    return mended
