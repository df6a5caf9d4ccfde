"""The ideas behind the calculations, as questions and answers for flashcards."""

from msgspec import Struct


class Idea(Struct, frozen=True):
    id: str  # part of a note's identity in Anki, so never change it
    kinds: str  # those that it belongs with
    question: str
    answer: str


IDEAS = (
    Idea(
        "why-weights",
        "split compare spot-error",
        "Why are the children's impurities weighted by size, and not just averaged?",
        "The impurity after a split is an average over records, not over children. Unweighted, "
        "a pure child of one record would count as much as a mixed child of a hundred.",
    ),
    Idea(
        "gini-formula",
        "node split compare",
        "What is the Gini index of a node with class proportions p1, p2, ...?",
        "1 − p1² − p2² − ..., the chance that two records drawn with replacement differ in class.",
    ),
    Idea(
        "gain-formula",
        "split compare missing",
        "What is the gain of a split?",
        "The parent's impurity minus the sum, over children, of (child's records / parent's "
        "records) × child's impurity.",
    ),
    Idea(
        "average-is-right",
        "split compare spot-error",
        "When does the plain average of the children's impurities happen to be right?",
        "Whenever the children are equal in size, or equal in impurity.",
    ),
    Idea(
        "gini-bounds",
        "node",
        "Between what values does the Gini index of a node with K classes lie?",
        "From 0, for a pure node, to 1 − 1/K, for equal shares. For two classes the most is 1/2.",
    ),
    Idea(
        "gini-two-classes",
        "node",
        "What is the short form of the Gini index for two classes?",
        "2p(1 − p). Without the 2 you get half of it.",
    ),
    Idea(
        "gain-never-negative",
        "split compare spot-error",
        "Your Gini gain comes out negative. What does that tell you?",
        "That there is an error: a gain is never negative. Check the weights, the order of the "
        "subtraction, and that the children add up to the parent.",
    ),
    Idea(
        "zero-gain",
        "split compare",
        "When is the Gini gain of a split exactly 0?",
        "When every child has the same class proportions as the parent.",
    ),
    Idea(
        "pure-child",
        "compare",
        "One candidate split has a pure child and the other has none. Must the first win?",
        "No. The pure child may hold few records. Only the gain of the whole split decides.",
    ),
    Idea(
        "entropy-formula",
        "node split",
        "What is the entropy of a node, and what is the most that it can be with K classes?",
        "Minus the sum of p log p over the classes, with 0 log 0 = 0. The most is log K.",
    ),
    Idea(
        "log-base",
        "compare",
        "Can the base of the logarithm change which split has the most information gain?",
        "No. It scales all gains alike: natural logarithms give 0.6931 times the base-2 value.",
    ),
    Idea(
        "error-is-blunt",
        "compare",
        "Why grow trees on Gini or entropy and not on classification error?",
        "Error falls only if some child has another majority class than the parent, so it scores "
        "many useful splits as 0.",
    ),
    Idea(
        "gain-ratio",
        "table",
        "What is the gain ratio, and what is it for?",
        "Information gain divided by the entropy of the children's shares of the records. It "
        "offsets the gain's liking for attributes with many values.",
    ),
    Idea(
        "two-way-groupings",
        "table",
        "In how many ways can an attribute with k values be split into two groups?",
        "2^(k − 1) − 1: three ways for three values, seven for four.",
    ),
    Idea(
        "candidate-thresholds",
        "threshold",
        "Which thresholds must be tried on a numeric attribute with m distinct values?",
        "The m − 1 midpoints between neighbouring sorted values. Any cut in the same gap gives the "
        "same split.",
    ),
    Idea(
        "new-parent",
        "tree",
        "Below the root, what is the parent in a gain calculation?",
        "The node being split, with only its own records. Recompute its impurity and the weights.",
    ),
    Idea(
        "leaf-prediction",
        "predict regression",
        "What does a leaf predict?",
        "The majority class of its training records or, in a regression tree, their mean.",
    ),
    Idea(
        "rss-adds",
        "regression",
        "Why is the RSS after a split a plain sum, when Gini is weighted?",
        "An RSS is already a sum over records, so a larger child already counts for more.",
    ),
    Idea(
        "cost-complexity",
        "prune",
        "What does cost-complexity pruning minimise, and what does a larger α do?",
        "The leaves' total cost plus α for each leaf. A larger α gives a tree no larger.",
    ),
    Idea(
        "weakest-link",
        "prune",
        "Which node is the weakest link?",
        "That with the least rise in cost per leaf removed: (node's cost − branch's cost) / "
        "(branch's leaves − 1).",
    ),
)
