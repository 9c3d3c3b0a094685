"""C4.5's registry entry."""

from pima_models.core.method import Method, PaperProtocol, by_name
from pima_models.core.parameters import Flag, Integer, Real

_PARAMETERS = (
    Integer(
        "most_leaves",
        "Most leaves (0: any)",
        "After pruning, the least useful tests are cut until no more leaves than this are left.",
        paper=0,
        main=True,
        when={"prune": (True,)},
        low=0,
        high=60,
    ),
    Integer(
        "smallest_leaf",
        "Smallest leaf",
        "A test is made only if at least two of its branches get this many training rows.",
        paper=2,
        idle="Every leaf that is kept is larger than this.",
        main=True,
        low=1,
        high=10_000,
        log=True,
    ),
    Flag(
        "prune",
        "Prune",
        "Cut back the branches that are not expected to help on new rows.",
        paper=True,
        main=True,
    ),
    Real(
        "confidence",
        "Pruning confidence",
        "The lower it is, the less a leaf's few training errors are trusted, and the more is cut.",
        paper=0.25,
        main=True,
        when={"prune": (True,)},
        idle="It shows only where it cuts more than “Most leaves” does: set that to 0.",
        low=0.001,
        high=0.5,
        step=0.001,
        log=True,
    ),
    Flag(
        "raising",
        "Raise subtrees",
        "Pruning may also put a test's largest branch in the test's place.",
        paper=True,
        when={"prune": (True,)},
    ),
    Flag(
        "grouping",
        "Group text values",
        "A test parts a text column's values into two groups. Otherwise each value gets a branch.",
        paper=False,
        idle="It acts on text columns alone.",
    ),
    Integer(
        "top_up",
        "Top up to",
        "A table with fewer rows is filled up with mixed rows, put together from training rows "
        "and labelled by an additive model. They keep the tree from chasing chance combinations.",
        paper=0,
        low=0,
        high=20_000,
        log=True,
    ),
    Flag(
        "fine_thresholds",
        "Fine thresholds",
        "A threshold may part any two values. J48 parts none that differ by 0.00001 or less.",
        paper=False,
    ),
)

ENTRIES = by_name(
    Method(
        "c45",
        "C4.5",
        "A decision tree asks first the question with the best gain ratio, which lowers entropy "
        "(the mix of classes) most for its branches, and is then pruned.",
        "pima_models.c45.estimator:C45Classifier",
        "leaves",
        PaperProtocol("folds", "impute"),
        _PARAMETERS,
        colour="#5B9A3C",
        page="c45",
        paper="Quinlan (1993), C4.5: Programs for Machine Learning, chapters 2 to 4.",
    ),
)
