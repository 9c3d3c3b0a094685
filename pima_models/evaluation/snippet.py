"""A Python program that repeats experiments."""

from collections.abc import Sequence

from pima_models.evaluation.experiment import Experiment


def python_snippet(experiments: Sequence[Experiment]) -> str:
    """For experiments on one table. Names and values go in as `repr` gives them, so stay data."""
    table = experiments[0].table
    reading = "".join(f", {name}={value!r}" for name, value in table.choices.items())
    lines = [
        "import sys",
        "",
        "from pima_models import Experiment, load_table, run",
        "",
        'if hasattr(sys.stdout, "reconfigure"):  # a file on Windows would refuse some signs',
        '    sys.stdout.reconfigure(encoding="utf-8")',
        "",
        f"table = load_table({table.name!r}{reading})",
        "experiments = [",
    ]
    for experiment in experiments:
        design = ", ".join(f"{name}={value!r}" for name, value in experiment.design.items())
        lines += [
            "    Experiment(",
            f"        table, {experiment.method!r}, preset={experiment.preset!r},",
            f"        parameters={experiment.parameters!r},",
            f"        {design},",
            "    ),",
        ]
    lines += [
        "]",
        "for experiment in experiments:",
        "    result = run(experiment)",
        "    print(experiment.title, result.test.accuracy, result.test.auc, result.size)",
        "    print(result.model.describe())",
    ]
    return "\n".join(lines) + "\n"
