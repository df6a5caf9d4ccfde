"""Rules that look at a whole problem, once each step has its verdict."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import structs

from generator.engine.answers import Quantity
from generator.engine.solution import Solution
from generator.settings import Marking
from grader.marking.claims import Claim
from grader.marking.findings import Finding, Found, OwnValues, is_accounted_for, is_one_out
from grader.marking.leads import slips

GROUP_RULE = (
    "A count, a choice or a 0 could be a guess, so it earns credit only if the answers that go "
    "with it bear it out."
)
_MOST_OF_A_GROUP = 0.75


def with_rounding_charged_once(found: Found) -> dict[str, Finding]:
    rounded = [step for step, finding in found.items() if finding.is_rounded]
    if len(rounded) == 1:
        # A lone value that an odd way of rounding gives is rather a slip that was made twice.
        made = {f.leads[0].mistake.id for f in found.values() if f.verdict == "mistake" and f.leads}
        lone = found[rounded[0]]
        if repeated := tuple(x for x in lone.leads if x.fit == "slip" and x.mistake.id in made):
            return {**found, rounded[0]: Finding("mistake", lone.said, leads=repeated)}
    return dict(found) | {step: structs.replace(found[step], forgiven=True) for step in rounded[1:]}


def with_miscounts_named(solution: Solution, found: Found, marking: Marking) -> dict[str, Finding]:
    """A count that is one out is a miscount, and no guess, if the student worked on from it."""
    done = dict(found)
    if any(finding.verdict == "carried" for finding in found.values()):
        for step, finding in found.items():
            unexplained = finding.verdict == "wrong" and not finding.ruled
            if unexplained and is_one_out(solution, step, finding):
                assert finding.said is not None
                own = OwnValues(solution, step, {}, trusting=False)
                if leads := slips(Claim(solution, step, finding.said, marking), own):
                    asked = structs.replace(leads[0], question="Did you miscount?")
                    done[step] = Finding("mistake", finding.said, leads=(asked,))
    return done


def groups_of(solution: Solution, steps: Iterable[str]) -> list[list[str]]:
    groups = defaultdict(list)
    for step in steps:
        groups[solution.steps[step].group].append(step)
    return [group for name, group in groups.items() if name and group[1:]]


def with_guesses_unpaid(solution: Solution, found: Found) -> dict[str, Finding]:
    """A group stands if a worked number in it is accounted for, or if most of its answers are.

    Its counts and choices can stand by themselves, if there are too many to be luck.
    """
    numbers = {step for step in found if isinstance(solution.steps[step].answer, Quantity)}
    zeros = {step for step in numbers if found[step].value == 0}
    unpaid: set[str] = set()
    # A 0 is weighed against the whole problem too.
    for group in (*groups_of(solution, found), None):
        steps = set(group or found)
        sound = {step for step in steps if is_accounted_for(found[step])}
        if not (
            sound & (numbers - zeros) or _most(steps, sound, 1) or _most(steps - numbers, sound, 3)
        ):
            unpaid |= sound if group else sound & zeros
    return dict(found) | {
        step: Finding("unsupported", found[step].said, reason=f"{GROUP_RULE} Here they don't.")
        for step in unpaid
        if found[step].verdict != "mistake" and not found[step].ruled
    }


def _most(steps: set[str], sound: set[str], fewest: int) -> bool:
    return len(steps) >= fewest and len(steps & sound) >= _MOST_OF_A_GROUP * len(steps)
