"""With no roster, whoever hands work in is in the class."""

from collections import defaultdict

from msgspec import structs

from generator.assignment import Person
from generator.text.wording import listed
from grader.classwork.identity import same_name, spelling_free

_APART = "The two are marked as different students."


class Enrolment:
    """Students are known by their place in `people`."""

    def __init__(self) -> None:
        self.people: list[Person] = []
        self._versions: list[str] = []
        self._by_key: dict[str, list[int]] = defaultdict(list)
        self._by_name: dict[str, list[int]] = defaultdict(list)

    def has(self, person: Person) -> bool:
        key = spelling_free(person.key)
        return bool(self._by_key.get(key) or self._by_name.get(key))

    def place(self, person: Person, version: str) -> tuple[int, str, list[int]]:
        """Whose work this is. If that is in doubt, also why, and who else it could be."""
        keyed = self._by_key[spelling_free(person.key)]
        named = self._by_name[spelling_free(person.name)] if person.name else []
        alike = [p for p in keyed if same_name(person.name, self.people[p].name)]
        if same := self._on(version, alike):
            return self._joined(same[0], person, version), "", []
        if alike:  # namesakes are told apart by their versions, so that neither's work is lost
            others = listed(self._versions[place] for place in alike)
            doubt = f"{person.key} also handed in version {others}. {_APART}"
            return self._added(person, version, version), doubt, alike
        if keyed:
            doubt = f"{self.people[keyed[0]].name} also signed as {person.key}. {_APART}"
            return self._added(person, version, person.name), doubt, list(keyed)
        same = self._on(version, named)
        if len(same) == 1 and any(p.key == p.name for p in (person, self.people[same[0]])):
            doubt = (
                f"{person.name} handed in work both with and without an ID or address. It is "
                "marked as one student's."
            )
            return self._joined(same[0], person, version), doubt, []
        if same:
            others = listed(self.people[place].key for place in same)
            doubt = f"{person.name} also handed in work as {others}. {_APART}"
            return self._added(person, version), doubt, same
        return self._added(person, version), "", []

    def _on(self, version: str, places: list[int]) -> list[int]:
        return [p for p in places if not version or self._versions[p] in ("", version)]

    def _added(self, person: Person, version: str, distinction: str = "") -> int:
        self.people.append(person)
        self._versions.append(version)
        place = self._joined(len(self.people) - 1, person, version)
        if distinction:
            self.people[place] = structs.replace(person, id=f"{person.key} ({distinction})")
        return place

    def _joined(self, place: int, person: Person, version: str) -> int:
        """A student who was known by name alone gains the ID that they give later."""
        known = self.people[place]
        if known.key == known.name and person.key != person.name:
            self.people[place] = person
        elif not known.name:
            self.people[place] = structs.replace(known, name=person.name)
        self._versions[place] = self._versions[place] or version
        for index, text in ((self._by_key, person.key), (self._by_name, person.name)):
            if text and place not in index[spelling_free(text)]:
                index[spelling_free(text)].append(place)
        return place
