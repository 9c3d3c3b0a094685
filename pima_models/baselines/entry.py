"""The baselines' registry entries."""

from pima_models.core.method import Method, PaperProtocol, by_name

# The NAND paper quotes its baselines from an 80/20 split that kept the zeros.
_PROTOCOL = PaperProtocol("shuffled", "zeros", test_share=0.2)

# Name, title, class, unit of size, colour; and what it does.
_BASELINES = {
    ("majority", "Majority", "Majority", "rules", "#9AA0A6"):
        "Always answers the commoner class.",
    ("threshold", "One threshold", "Threshold", "splits", "#A39B8B"):
        "Cuts one input in two.",
    ("logistic", "Logistic regression", "Logistic", "weights", "#6B7A90"):
        "Adds up weighted inputs.",
    ("svc", "SVC", "SupportVectors", "support vectors", "#8E7F9E"):
        "A support vector machine with a radial kernel.",
    ("xgboost", "XGBoost", "Boosting", "leaves", "#7F9A8A"):
        "A hundred trees, each mending the errors of those before.",
    ("random-forest", "Random forest", "Forest", "leaves", "#6F8F6A"):
        "The vote of a hundred trees.",
    ("naive-bayes", "Naive Bayes", "NaiveBayes", "parameters", "#A58585"):
        "Treats the inputs as independent and bell-shaped.",
    ("knn", "kNN", "Neighbours", "stored rows", "#7A9AA8"):
        "The vote of the five nearest training rows.",
    ("decision-tree", "Decision tree", "Tree", "leaves", "#96966A"):
        "An unpruned CART tree.",
    ("sgd", "SGD", "GradientDescent", "weights", "#A08C78"):
        "A linear classifier trained one row at a time.",
    ("mlp", "MLP", "Perceptron", "weights", "#8585A8"):
        "A neural network with one hidden layer.",
}  # fmt: skip

ENTRIES = by_name(
    *(
        Method(name, title, summary, f"{__package__}.estimator:{home}", unit, _PROTOCOL, (), colour)
        for (name, title, home, unit, colour), summary in _BASELINES.items()
    )
)
