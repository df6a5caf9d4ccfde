"""What the history says: strength by skill, mistakes over time, and the weak spots."""

from collections import Counter, defaultdict
from datetime import datetime, timedelta

from fsrs import Rating
from msgspec import Struct

from generator.text.wording import counted
from splitgain.web.practice.history import History
from splitgain.web.practice.skills import SKILLS, Skill, strength

WEEKS = 8
_RECENT = 10
_WEAK_SPOTS = 5


class Standing(Struct, frozen=True):
    skill: Skill
    strength: float
    due: str
    clean: int  # recent problems right at the first try, with no hint
    problems: int


def standings(history: History, now: datetime) -> list[Standing]:
    """The skills that have been practised, weakest first."""
    found = []
    for name, card in history.cards().items():
        if name in SKILLS:
            ratings, due = history.ratings(name, _RECENT), _from_now(card.due - now)
            clean = ratings.count(Rating.Good)
            found.append(
                Standing(SKILLS[name], strength(card, ratings, now), due, clean, len(ratings))
            )
    return sorted(found, key=lambda standing: standing.strength)


def _from_now(wait: timedelta) -> str:
    for unit, seconds in (("day", 86400), ("hour", 3600), ("minute", 60)):
        if wait.total_seconds() >= seconds:
            return f"in {counted(round(wait.total_seconds() / seconds), unit)}"
    return "now"


def mistakes_over_time(history: History, now: datetime) -> dict[str, list[int]]:
    """For each mistake, the problems on which it was made in each recent week, oldest first."""
    weeks: dict[str, list[int]] = defaultdict(lambda: [0] * WEEKS)
    for _, mistake, ago, problems in history.mistakes_by_week(now, WEEKS):
        weeks[mistake][WEEKS - 1 - ago] += problems
    return dict(sorted(weeks.items(), key=lambda pair: -sum(pair[1])))


def weak_spots(history: History, now: datetime) -> list[tuple[Skill, str]]:
    """The commonest recent mistakes with their skills or, with none named, the weakest skills."""
    made: Counter[tuple[Skill, str]] = Counter()
    for skill, mistake, ago, problems in history.mistakes_by_week(now, WEEKS):
        if skill in SKILLS:
            made[SKILLS[skill], mistake] += problems * (WEEKS - ago)
    named = [spot for spot, _ in made.most_common(_WEAK_SPOTS)]
    return named or [(standing.skill, "") for standing in standings(history, now)[:_WEAK_SPOTS]]
