"""Find a person on the roster by a name in a file's path. A guess is never a match."""

import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field

from coursework.sheet import same_id

from .roster import Person


def _whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\(\d+\)|(?<![^\W_])({pattern})(?![^\W_])", re.I)


# Words in a file's or a folder's name that say nothing of whose it is. V00811111 is no version.
_NEVER = r"(draft|final|copy|version|attempt|assignment|homework|hw)\d{0,2}|v\d\d?"
_NEVER += r"|solution|submissions?|downloads?"
_NEVER_A_NAME = _whole_words(_NEVER)
_SELDOM_A_NAME = _whole_words(_NEVER + r"|(old|new|late)\d?|my|work|student|class")


@dataclass
class Match:
    """``person`` if the name is surely theirs. ``possible`` has any others whose it might be."""

    person: Person | None = None
    possible: list[Person] = field(default_factory=list)


class Names:
    def __init__(self, people: list[Person], assignment: str) -> None:
        self.assignment = assignment
        self._people = {person.id: person for person in people}
        self._exactly: dict[str, set[str]] = defaultdict(set)
        self._by_word: dict[str, set[str]] = defaultdict(set)
        self._by_number: dict[str, set[str]] = defaultdict(set)
        for person in people:
            for alias in filter(None, map(_key, [person.name, *person.numbers])):
                self._exactly[alias].add(person.id)
                if re.search(r"\d{5}", alias):
                    self._by_number[alias].add(person.id)
            parts = words(person.name)
            for run_together in {"".join(parts), "".join([*parts[1:], *parts[:1]])} - {""}:
                self._exactly[run_together].add(person.id)
            for word in _no_initials(parts):
                self._by_word[word].add(person.id)

    def find(self, text: str) -> Match:
        """What was written comes first, and only then what is left of it without common words."""
        titleless = _without_title(text, self.assignment)
        bare = _NEVER_A_NAME.sub("", titleless)
        for attempt in text, titleless, bare:
            found = self._exactly.get(_key(attempt), set())
            if len(found) > 1 or (found and re.fullmatch(r"\d\d?", _key(attempt))):
                return self._match(set(), found)  # Namesakes; or 7, which may be a week's number.
            if found:  # The login "tran" is also somebody else's surname.
                return self._match(found, self._by_word.get(_key(attempt), set()) - found)

        given = words(bare)
        numbered = {id for word in given for id in self._by_number.get(word, ())}
        sharing = {id for word in given for id in self._by_word.get(word, ())}
        barest = telling(text, self.assignment)
        named = {
            id for id in sharing if self._is_named(id, given) or self._is_named(id, words(barest))
        }
        login = self._exactly.get(_key(barest), set())
        # "My Tran" is not the login "tran"; but "my ab12" can only be ab12.
        sure = numbered | named | (login if re.search(r"[^\W\d]\d", barest) else set())
        if len(sure) == 1:
            return self._match(sure, set())
        shared = {id: len(set(given) & set(words(self._people[id].name))) for id in sharing}
        closest = {id for id in sharing if shared[id] == max(shared.values())}
        return self._match(set(), sure or closest | login)

    def _is_named(self, id: str, given: list[str]) -> bool:
        """Whether the words are this person's name, but for initials that only one side has."""
        theirs = words(self._people[id].name)
        ours_full, theirs_full = _no_initials(given), _no_initials(theirs)
        initials = set(given) - ours_full, set(theirs) - theirs_full
        agree = initials[0] == initials[1] or not all(initials)
        return len(ours_full) > 1 and ours_full == theirs_full and agree

    def _match(self, sure: set[str], possible: set[str]) -> Match:
        person = self._people[min(sure)] if sure else None
        return Match(person, [self._people[id] for id in sorted(possible)])


def telling(name: str, assignment: str) -> str:
    """The part of a file's name that is likely to be a person's."""
    return _SELDOM_A_NAME.sub("", _without_title(name, assignment)).strip(" _-.")


def written(name: str, assignment: str) -> str:
    """The part of a file's name that could be a person's."""
    return _NEVER_A_NAME.sub("", _without_title(name, assignment)).strip(" _-.")


def words(text: str) -> list[str]:
    """In small letters and without accents. Vowel signs stay, and O'Neil is one word."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text).casefold())
    spaced = "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in plain)
    return [same_id(word) for word in spaced.split()]


def _key(text: str) -> str:
    """The same for "Ünal, Zoë" and "zoe_unal"."""
    return " ".join(sorted(words(text)))


def _no_initials(parts: list[str]) -> set[str]:
    return {word for word in parts if not re.fullmatch("[a-z]", word)}


def _without_title(text: str, assignment: str) -> str:
    return re.sub(re.escape(assignment), "", text, flags=re.I)
