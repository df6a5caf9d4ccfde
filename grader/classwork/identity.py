"""Finds a student on the roster by ID, e-mail address or name."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache

from generator.assignment import Person
from grader.intake.columns import NAMES_KEPT, plain


@lru_cache(maxsize=NAMES_KEPT)
def folded(text: str) -> str:
    """Whatever its case and spacing, and however its accents are encoded."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


@lru_cache(maxsize=NAMES_KEPT)
def _unordered(name: str) -> str:
    """ "Lee, Ann" is "Ann Lee", with or without accents."""
    return " ".join(sorted(plain(name.replace("'", "").replace("’", "")).split()))


def _unpadded(text: str) -> str:
    digits = text.removesuffix(".0")
    return (digits.lstrip("0") or "0") if digits.isdecimal() else ""


def _letters(name: str) -> str:
    """Canvas runs a name together in its file names, as leeann."""
    return "~" + "".join(sorted(_unordered(name).replace(" ", "")))


def _mailbox(address: str) -> str:
    return folded(address).partition("@")[0]


def same_name(a: str, b: str) -> bool:
    """Whether one name is the other, or a shorter form of it: "Lee, A." for "Ann Marie Lee"."""
    short, full = sorted(
        (_unordered(name).split() for name in (a, b)), key=lambda w: len("".join(w))
    )
    return all(any(word.startswith(part) for word in full) for part in short)


@lru_cache(maxsize=NAMES_KEPT)
def spelling_free(text: str) -> str:
    """The same for an ID with or without its zeros, and a name in any order."""
    return _unpadded(text) or " ".join(sorted(folded(text.replace(",", " ")).split()))


class Directory:
    """Students are known by their place in the list."""

    def __init__(self, people: Sequence[Person]) -> None:
        self.people = people
        self.nearest = cache(self._nearest)
        self._exact: dict[str, set[int]] = defaultdict(set)
        self._loose: dict[str, set[int]] = defaultdict(set)
        self._canvas: dict[str, set[int]] = defaultdict(set)
        # A user name is often an address's first part, where only one of the two is known.
        self._mailboxes: dict[str, set[int]] = defaultdict(set)
        self._addressless: dict[str, set[int]] = defaultdict(set)
        for index, person in enumerate(people):
            login = person.canvas.login if person.canvas else ""
            known = person.key, person.id, person.email, person.name, person.username, login
            for text in filter(None, known):
                self._exact[folded(text)].add(index)
            for text in filter(None, (_unpadded(person.id), _unordered(person.name))):
                self._loose[text].add(index)
            self._loose[_letters(person.name)].add(index)
            if person.canvas:
                self._canvas[person.canvas.id].add(index)
            if person.email:
                self._mailboxes[_mailbox(person.email)].add(index)
            elif username := person.username or login:
                self._addressless[folded(username)].add(index)
        for index, person in enumerate(people):  # "ann" may be ann@..., or any other Ann
            for word in self._mailboxes.keys() & set(_unordered(person.name).split()):
                self._mailboxes[word].add(index)

    def _clues(self, person: Person) -> Iterator[tuple[set[int], set[int]]]:
        """For each thing that is known of a student, whom it fits exactly, and whom at all."""
        name = person.name
        if person.canvas and (fits := self._canvas.get(person.canvas.id)):
            yield fits, fits
            name = ""
        elif person.canvas and name and not {" ", ","} & set(name):
            yield set(), self._loose.get(_letters(name), set())
            name = ""
        for text in filter(None, (person.id, person.email, person.username, name)):
            exact = self._exact.get(folded(text), set())
            loose = exact | self._loose.get(_unpadded(text) or _unordered(text), set())
            by_part = self._addressless if "@" in text else self._mailboxes
            yield exact, loose or by_part.get(_mailbox(text), set())

    def knows(self, person: Person) -> bool:
        """Whether each thing that is said of a student fits somebody."""
        return all(loose for _, loose in self._clues(person))

    def find(self, *views: Person | None, hint: int | None = None) -> tuple[set[int], set[int]]:
        """Those who fit every clue, and those who fit any. `hint` only breaks a tie."""
        clues = [clue for view in views if view for clue in self._clues(view) if clue[1]]
        if not clues:
            return set(), set()
        fits = set.intersection(*(loose for _, loose in clues))
        if len(fits) > 1:
            exact = fits.intersection(*(exact for exact, _ in clues if exact))
            fits = {hint} if hint is not None and hint in fits else exact or fits
        return fits, set.union(*(loose for _, loose in clues))

    def _nearest(self, person: Person) -> Person | None:
        for text in filter(None, (person.id, person.email, person.name)):
            for near in get_close_matches(folded(text), self._exact, n=1, cutoff=0.8):
                return self.people[min(self._exact[near])]
        return None
