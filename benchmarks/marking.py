"""How well answers are marked and explained, for every kind and criterion.

python -m benchmarks.marking [PROBLEMS] [KIND or FORM]...
"""

import argparse
import copy
import re
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from fractions import Fraction
from random import Random

import msgspec

from benchmarks.guessing import RULES, SET_RULES, chance, named
from benchmarks.students import Pick, half_up, typed
from benchmarks.students_of_ensembles import Student, misread_figure
from generator.dealing.recipe import Recipe
from generator.dealing.sampling import Dealer
from generator.engine.solution import Solution
from generator.kinds import KINDS
from generator.settings import Marking
from generator.trees.criteria import CRITERIA
from grader.marking.marker import mark_problem

OTHER_DATA = {"table": ("frequencies",), "split": ("impurities",), "predict": ("rules",)}
# A kind, a criterion and a form. Every form of a kind with no criterion is a task of its own.
CASES = [
    (name, criterion, form)
    for name, kind in KINDS.items()
    for form in (None, *(OTHER_DATA.get(name, ()) if kind.outcomes else kind.forms))
    for criterion in ("", *CRITERIA)
    if kind.in_form(form).takes("criterion", criterion)
    and (form, criterion) != ("frequencies", "rss")
]
MARKING = Marking(corroborate=True)  # as in a new assignment
SORTS = ("share", "inner", "product", "impurity", "weight", "term", "mean")
PLAUSIBLE = ("0", "0.5", "0.375", "0.25", "0.4444", "0.48", "0.3333", "0.1", "0.2", "1", "2", "8")
OPTIONS_PER_PROBLEM = 30


class Trial:
    """One problem, sat by many students. `tally` counts each measure's hits and its tries."""

    def __init__(self, problem, tally, rng):
        self.solution, self.tally, self.rng = Solution(problem), tally, rng
        self.stored = msgspec.json.decode(msgspec.json.encode(problem))
        self.right = Student(self.stored).answers()
        self.numbers = [step for step, value in self.right.items() if not isinstance(value, Pick)]

    def count(self, measure, hit, about=None):
        self.tally[measure, True] += hit
        self.tally[measure, None] += 1
        if about is not None and "-v" in sys.argv:
            print(measure, self.stored["kind"], self.stored["criterion"], *about)

    def marked(self, answers):
        texts = {
            s: value if isinstance(value, str) else typed(value) for s, value in answers.items()
        }
        marks = mark_problem(self.solution, texts, MARKING)
        sound = {self.solution.steps[s].label for s, m in marks.items() if m.verdict == "correct"}
        for mark in marks.values():
            if mark.mistakes:
                blamed = sound & set(re.findall("error in “(.*?)”", mark.feedback))
                self.count("blamed", bool(blamed), (mark,) if blamed else None)
        return marks

    def first_change(self, answers):
        """The first step that differs from the key, if it does so by more than rounding could."""
        for step, value in answers.items():
            right = self.right[step]
            if isinstance(value, Pick) and value != right:
                return step
            if not isinstance(value, Pick) and abs(value - right) > 1e-9:
                return step if abs(value - right) > 0.0021 else None
        return None

    def expect(self, mistake, answers):
        if step := self.first_change(answers):
            mark = self.marked(answers)[step]
            named = mistake in mark.mistakes
            # Slips are tried after rounding.
            if named or mark.verdict != "imprecise" or not mistake.endswith(("slip", "miscount")):
                self.count("named", named, None if named else (mistake, step, mark))

    def planted(self):
        for mistake in dict.fromkeys(each.id for each in self.solution.mistakes):
            self.expect(mistake, Student(self.stored, mistake).answers())
        if self.stored["kind"] in ("node", "split", "compare"):
            self.expect("miscount", Student(self.misread(1)).answers())
        if self.numbers:
            step = self.rng.choice(self.numbers)
            key = half_up(self.right[step], 4)
            self.expect("decimal-slip", self.right | {step: key * 10})
            slipped = self.miswritten(key)
            if slipped.denominator > 1:
                self.expect("digit-slip", self.right | {step: slipped})

    def miswritten(self, value):
        unit = Fraction(1, self.rng.choice((10, 100)))
        digit = int(abs(value) / unit) % 10
        change = unit * self.rng.choice([n - digit for n in range(10) if n != digit])
        return value - change if value < 0 else value + change

    def misread(self, records):
        """The problem with one count out by so many records, or with one row of its table wrong."""
        stored, rng = copy.deepcopy(self.stored), self.rng
        if "candidates" in stored:
            child = rng.choice(stored["candidates"][0])
            child[rng.randrange(len(child))] += records
        elif isinstance(stored.get("records"), dict):
            target = stored["records"]["target"]
            for row in rng.sample(range(len(target["cells"])), records):
                target["cells"][row] = rng.choice(target["cells"])
        elif stored["kind"] != "prune":
            for _ in range(records):
                misread_figure(stored, rng)
        else:
            node = rng.choice(stored["tree"]["children"])
            node["rss"] = node.get("rss", 0) + rng.randint(1, 9)
            node["counts"] = [n + rng.randint(0, records) for n in node.get("counts", ())]
        return stored

    def honest(self):
        for rounds in (SORTS, *(self.rng.sample(SORTS, self.rng.randint(0, 5)) for _ in range(3))):
            marks = self.marked(Student(self.stored, rounds=rounds).answers())
            lost = [(rounds, step, mark) for step, mark in marks.items() if mark.credit < 1]
            self.count("accepted", not lost, lost[0] if lost else None)

    def at_random(self):
        top = float(max((abs(self.right[step]) for step in self.numbers), default=0)) * 1.2
        for step in self.rng.choices(self.numbers, k=30) if self.numbers else ():
            mark = self.marked(self.right | {step: self.rng.uniform(0, max(top, 0.5))})[step]
            self.count("asserted", mark.certain)
            self.count("asked", bool(mark.mistakes) and not mark.certain)
        for step in self.numbers:
            self.marked(self.right | {step: self.rng.choice(PLAUSIBLE[:3])})

    def outside_the_catalogue(self):
        twice = Student(self.misread(1)).answers()
        twice |= {s: self.miswritten(half_up(twice[s], 4)) for s in self.numbers[-1:]}
        for answers in (twice, *(Student(self.misread(n)).answers() for n in (2, 2, 3))):
            for step, mark in self.marked(answers).items():
                if mark.verdict in ("mistake", "wrong"):
                    self.count("outside", mark.certain, (step, mark) if mark.certain else None)

    def guessed(self):
        rng = self.rng
        numbers = {
            "at random": lambda: rng.uniform(0, 0.5),
            "plausibly": lambda: rng.choice(PLAUSIBLE),
            "whole numbers": lambda: str(rng.randint(0, 25)),
            "zeros": lambda: "0",
        }
        for way, number in numbers.items():
            for _ in range(3):
                answers = {
                    step: rng.choice(value.among) if isinstance(value, Pick) else number()
                    for step, value in self.right.items()
                }
                for mark in self.marked(answers).values():
                    self.count(f"guess {way}", mark.credit)


def measured(case, problems, seed=0):
    """Each measure's share, for one kind under one criterion."""
    recipe = Recipe(kind=case[0], criterion=case[1], form=case[2])
    tally, rng, dealer = Counter(), Random(f"{seed}{case}"), Dealer(KINDS, seed, thorough=False)
    for number in range(problems):
        trial = Trial(dealer.deal(recipe, str(number)), tally, rng)
        for part in (trial.planted, trial.honest, trial.at_random, trial.outside_the_catalogue):
            part()
        trial.guessed()
    return {name: tally[name, True] / tries for (name, hit), tries in tally.items() if hit is None}


def found_by_rules(case, problems, seed=0):
    """The share of keys that each rule finds among the options."""
    recipe, found = Recipe(kind=case[0], criterion=case[1], form=case[2], choices=True), Counter()
    for number in range(problems):
        problem = Dealer(KINDS, f"{seed}{case}").deal(recipe, str(number))
        key, rules = Solution(problem).typed(problem.asked[0]), RULES
        if case[0] == "concept":
            key, values, rules = named(key), list(map(named, problem.options)), SET_RULES
        else:
            key, values = float(key), list(map(float, problem.options))
        found.update({name: chance(rule, values, key) / problems for name, rule in rules.items()})
    return found


def row(case, problems):
    shares = measured(case, problems)
    rules = found_by_rules(case, OPTIONS_PER_PROBLEM * problems)
    guess = max((name for name in shares if name.startswith("guess")), key=shares.get)
    rule = max(rules, key=rules.get)
    names = "named", "accepted", "asserted", "asked", "outside", "blamed", guess
    cells = [f"{100 * shares[name]:.1f}" if name in shares else "" for name in names]
    cells += [f"{100 * float(rules[rule]):.1f}", f"{guess.removeprefix('guess ')}; {rule}"]
    return f"| `{case[0]}` | {case[1]} {case[2] or ''} | {' | '.join(cells)} |"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("problems", type=int, nargs="?", default=50)
    parser.add_argument("kinds", nargs="*", help="or forms")
    parser.add_argument("-v", action="store_true", help="print each fault")
    options = parser.parse_args()
    cases = [c for c in CASES if not options.kinds or {c[0], c[2]} & set(options.kinds)]
    measures = "named", "accepted", "asserted", "asked", "outside", "blamed", "guessed", "found"
    print(f"| kind | criterion, form | {' | '.join(measures)} | by |\n{'| --- ' * 11}|")
    with ProcessPoolExecutor() as pool:
        print(*pool.map(row, cases, [options.problems] * len(cases)), sep="\n")
