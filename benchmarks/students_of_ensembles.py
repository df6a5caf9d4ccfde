"""The simulated students again, on ensembles, error estimates and R's output."""

import math
import re
import statistics
from fractions import Fraction
from itertools import combinations

from benchmarks import students
from benchmarks.students import Pick, count

FIGURES = {
    "bagging": "probabilities",
    "bagging/out-of-bag": "predictions",
    "bagging/chances": "records",
    "boosting": "y",
    "boosting/leaves": "leaves",
    "adaboost": "weights",
    "error-prune": "leaves",
    "cp-table": "xerror",
    "accuracy": "leaves",
    "accuracy/confusion": "matrix",
    "split/impurities": "sizes",
    "predict/rules": "new",
}


def misread_figure(stored, rng):
    """Changes one of the problem's numbers."""
    if stored["kind"] == "accuracy/output":
        leaf = rng.choice(re.findall(r"\d+\.\d\d (?=.*\*$)", stored["output"], re.M))
        stored["output"] = stored["output"].replace(leaf, f"{float(leaf) + rng.randint(1, 9):.2f} ")
    elif stored["kind"] == "concept":
        for statement in rng.sample(stored["statements"], 2):
            statement["true"] = not statement["true"]
    else:
        holder, at = stored, FIGURES[stored["kind"]]
        while isinstance(holder[at], list):
            last = stored["kind"] == "predict/rules" and holder is not stored and at != "new"
            holder, at = holder[at], -1 if last else rng.randrange(len(holder[at]))
        value = holder[at]
        if isinstance(value, str):
            holder[at] = str(int(value) + rng.choice((-10, 10)))
        else:
            holder[at] = round(value + (rng.randint(1, 9) / 100 if 0 < value < 1 else 1), 6)


def exact(value):
    return Fraction(str(value))


class Student(students.Student):
    def do_bagging(self):
        shares, classes = list(map(exact, self.problem["probabilities"])), self.problem["classes"]
        votes, mean = sum(p > 0.5 for p in shares), statistics.mean(shares)
        mean = Fraction(votes, len(shares)) if self.habit == "vote-and-mean-confused" else mean
        self.values = {
            "votes": count(votes),
            "by_vote": Pick(classes[2 * votes < len(shares)], tuple(classes)),
            "mean": mean,
            "by_mean": Pick(classes[mean < 0.5], tuple(classes)),
        }

    def do_bagging_out_of_bag(self):
        wanted = {"all-trees-out-of-bag": (True, False), "in-bag-trees": (True,)}
        trees = list(zip(self.problem["samples"], self.problem["predictions"], strict=True))
        squares = []
        for n, y in enumerate(self.problem["actual"], 1):
            seen = wanted.get(self.habit, (False,))
            mean = self.mean([exact(row[n - 1]) for sample, row in trees if (n in sample) in seen])
            self.values[f"r{n}.prediction"] = mean
            squares.append(self.kept((exact(y) - mean) ** 2, "inner"))
        self.values["error"] = sum(squares) / len(squares)

    def do_bagging_chances(self):
        n, seen = (
            self.problem["records"],
            Fraction(self.problem["tried"], self.problem["predictors"]),
        )
        miss = 1 - self.kept(Fraction(1, n), "share")
        out = {"in-for-out": 1 - miss**n, "limit-for-exact": 1 / math.e, "one-draw-only": miss}
        out = self.kept(out.get(self.habit, miss**n), "term")
        self.values = {"left_out": out, "trees": self.problem["trees"] * out}
        self.values["passed_over"] = seen if self.habit == "in-for-out" else 1 - seen

    def boosted(self, start, leaves):
        rate = 1 if self.habit == "no-shrinkage" else exact(self.problem["rate"])
        total = statistics.mean(leaves) if self.habit == "averaged-trees" else rate * sum(leaves)
        self.values["prediction"] = total + (0 if self.habit == "no-start" else start)

    def do_boosting_leaves(self):
        self.boosted(exact(self.problem["start"]), list(map(exact, self.problem["leaves"])))

    def do_boosting(self):
        xs, ys, form = self.problem["x"], list(map(exact, self.problem["y"])), self.problem["form"]
        start = self.values["start"] = self.mean(ys) if form == "from-mean" else 0
        rate = {"no-shrinkage": 1, "refitted-outcomes": 0}.get(self.habit, self.problem["rate"])
        median = form == "absolute-loss" and self.habit != "mean-for-median"
        residuals, reached = [y - start for y in ys], []
        for tree, cut in enumerate(self.problem["cuts"], 1):
            pairs = list(zip(xs, residuals, strict=True))
            sides = [[r for x, r in pairs if (x >= cut) == right] for right in (False, True)]
            leaves = [statistics.median(side) if median else self.mean(side) for side in sides]
            self.values |= {f"t{tree}.left": leaves[0], f"t{tree}.right": leaves[1]}
            residuals = [self.kept(r - exact(rate) * leaves[x >= cut], "term") for x, r in pairs]
            reached.append(leaves[self.problem["new"] >= cut])
        self.boosted(start, reached)

    def do_adaboost(self):
        given, habit, halved = self.problem["weights"], self.habit, self.problem["form"] is None
        weights = [exact(weight) / sum(map(exact, given)) for weight in given]
        wrong = [n in self.problem["wrong"] for n in range(1, len(given) + 1)]
        error = sum(weight for weight, missed in zip(weights, wrong, strict=True) if missed)
        error = (
            self.kept(Fraction(sum(wrong), len(wrong)), "share")
            if habit == "unweighted-error"
            else error
        )
        alpha = self.kept(math.log(self.kept((1 - error) / error, "inner")), "inner")
        alpha *= (0.5 if halved != (habit == "other-alpha") else 1) * (
            -1 if habit == "flipped-sign" else 1
        )
        alpha = self.kept(alpha, "impurity")
        factors = [self.kept(math.exp(power), "inner") for power in (-alpha * halved, alpha)]
        new = [
            self.kept(w * factors[missed], "weight")
            for w, missed in zip(weights, wrong, strict=True)
        ]
        total = 1 if habit == "not-normalised" else sum(new)
        self.values = {"error": error, "alpha": alpha}
        self.values |= {f"w{n}": weight / total for n, weight in enumerate(new, 1)}

    def bound(self, counts):
        n, z = sum(counts), self.problem["z"]
        f = self.kept(1 - Fraction(max(counts), n), "share")
        root = self.kept(math.sqrt(f / n - f * f / n + z * z / (4 * n * n)), "inner")
        return self.kept((f + z * z / (2 * n) + z * root) / (1 + z * z / n), "impurity")

    def do_error_prune(self):
        problem, habit, estimates = self.problem, self.habit, {}
        split = problem["leaves"], problem["validation"] or problem["leaves"]
        merged = [[list(map(sum, zip(*leaves, strict=True)))] for leaves in split]
        for side, (leaves, scored) in (("prune", merged), ("keep", split)):
            size, many = sum(map(sum, scored)), len(leaves)
            labels = scored if habit == "relabelled-leaves" else leaves
            errors = sum(sum(c) - c[a.index(max(a))] for a, c in zip(labels, scored, strict=True))
            charged = {
                "charged-every-node": many + (many > 1),
                "charged-once": 1,
                "optimistic-error": 0,
            }
            estimates[side] = (
                errors + exact(problem["penalty"] or 0) * charged.get(habit, many)
            ) / size
            if problem["z"]:
                bounds = list(map(self.bound, leaves))
                self.values |= {f"leaf{n}.bound": each for n, each in enumerate(bounds, 1)}
                shares = [
                    Fraction(1, many) if habit == "unweighted-bounds" else Fraction(sum(c), size)
                    for c in leaves
                ]
                pairs = zip(shares, bounds, strict=True)
                estimates[side] = sum(
                    self.kept(self.kept(a, "weight") * b, "term") for a, b in pairs
                )
            self.values |= {f"{side}.errors": count(errors), f"{side}.estimate": estimates[side]}
        self.values["decision"] = Pick(min(estimates, key=estimates.get), tuple(estimates))

    def do_cp_table(self):
        problem, habit = self.problem, self.habit
        xerror, rel, xstd = (
            list(map(exact, problem[name])) for name in ("xerror", "rel_error", "xstd")
        )
        rows, split = tuple(str(n + 1) for n in range(len(xerror))), problem["first_split"]
        nodes = [list(map(sum, zip(*split, strict=True))), *split]
        root, *children = (Fraction(2 * a * b, a + b) for a, b in nodes)  # each Gini times its size
        self.values["r1.cp"] = 1 - sum(children) / root if habit == "gini-for-cp" else 1 - rel[1]
        splits = 1 if habit == "cp-not-per-split" else problem["nsplit"][3] - problem["nsplit"][2]
        least = len(rows) - 1 if habit == "training-error-chosen" else xerror.index(min(xerror))
        limit = xerror[least] + xstd[least]
        chosen = least if habit == "least-for-one-se" else [x <= limit for x in xerror].index(True)
        errors, records = map(exact, problem["root_error"])
        rate = 1 if habit == "relative-for-rate" else self.kept(errors / records, "share")
        self.values |= {
            "r3.cp": (rel[2] - rel[3]) / splits,
            "limit": limit,
            "cv_error": xerror[chosen] * rate,
        }
        self.values |= {"least": Pick(rows[least], rows), "one_se": Pick(rows[chosen], rows)}

    def accuracy(self, right, sizes):
        share = Fraction(sum(right), sum(sizes))
        self.values["accuracy"] = {
            "unweighted-accuracy": statistics.mean(map(Fraction, right, sizes, strict=True)),
            "error-for-accuracy": 1 - share,
        }.get(self.habit, share)

    def do_accuracy(self):
        self.accuracy(
            list(map(max, self.problem["leaves"])), list(map(sum, self.problem["leaves"]))
        )

    def do_accuracy_confusion(self):
        (tp, fp), (fn, tn) = self.problem["matrix"]
        self.accuracy((tp, tn), (tp + fn, tn + fp))
        fp, fn = (fn, fp) if self.habit == "other-margin" else (fp, fn)
        self.values |= {"sensitivity": Fraction(tp, tp + fn), "specificity": Fraction(tn, tn + fp)}
        self.values["precision"] = Fraction(tp, tp + fp)

    def do_accuracy_output(self):
        leaves = [
            line.split() for line in self.problem["output"].splitlines() if line.endswith("*")
        ]
        sizes, deviance = [int(each[4]) for each in leaves], sum(exact(each[5]) for each in leaves)
        self.accuracy([round(int(each[4]) * max(map(float, each[8:10]))) for each in leaves], sizes)
        freedom = sum(sizes) - (0 if self.habit == "deviance-over-n" else len(leaves))
        self.values |= {"deviance": deviance, "mean_deviance": deviance / freedom}

    def do_concept(self):
        numerals = "I", "II", "III"
        believed = [
            numeral
            for numeral, each in zip(numerals, self.problem["statements"], strict=True)
            if each["true"] != (self.habit == f"misconception/{each['fact']}")
        ]
        every = (
            " and ".join(some) or "none" for n in range(4) for some in combinations(numerals, n)
        )
        self.values["true"] = Pick(" and ".join(believed) or "none", tuple(every))

    def do_split_impurities(self):
        pairs = zip(self.problem["sizes"], self.problem["impurities"], strict=True)
        self.split(
            "A",
            [Stated([size], exact(value)) for size, value in pairs],
            exact(self.problem["before"]),
        )

    def impurity(self, node, parent=None):
        return node.value if isinstance(node, Stated) else super().impurity(node, parent)

    def do_predict_rules(self):
        def leaves(node):
            return leaves(node["yes"]) + leaves(node["no"]) if isinstance(node, dict) else [node]

        values = leaves(self.problem["tree"])
        names = tuple(f"R{n + 1}" for n in range(len(values)))
        for number, (category, amount) in enumerate(self.problem["new"], 1):
            node = self.problem["tree"]
            while isinstance(node, dict):
                if found := re.search(r"([<>≤≥]) (-?\d+)$", node["rule"]):
                    sign, gap = found[1], int(amount) - int(found[2])
                    at_it = (sign in "≤≥") != (self.habit == "wrong-at-equality")
                    yes = (gap < 0) == (sign in "<≤") if gap else at_it
                else:
                    listed = category in node["rule"].partition(" in ")[2].split(", ")
                    yes = listed != (self.habit == "outside-the-subset")
                node = node["yes" if yes else "no"]
            self.values[f"new{number}.leaf"] = Pick(names[values.index(node)], names)
            self.values[f"new{number}.value"] = exact(node)


class Stated(list):
    """A node whose impurity is given."""

    def __init__(self, counts, value):
        super().__init__(counts)
        self.value = value
