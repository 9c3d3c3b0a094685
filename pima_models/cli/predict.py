"""`pima-lab predict`."""

from codecs import BOM_UTF8
from pathlib import Path
from typing import Any

import click
lazy import pandas as pd

from pima_models.cli import options
from pima_models.cli.output import check_output, out_option
lazy from pima_models.keeping.file import load_model, read_file, write_file
lazy from pima_models.rendering.escaping import csv_bytes
lazy from pima_models.rendering.wording import counted
lazy from pima_models.tables.limits import MOST_BYTES


@click.command()
@click.argument("model", metavar="MODEL")
@click.argument("source", metavar="FILE")
@out_option("The CSV file to write. Default: standard output.")
@options.format_options
@options.json_option
def command(
    model: str, source: str, out: Path | None, choices: dict[str, Any], as_json: bool
) -> None:
    """Give every row of a file a saved model's verdict and risk, beside its own columns."""
    if out:
        check_output(out, model, source)
    kept = load_model(model)
    scored = kept.score_file(read_file(source, MOST_BYTES), Path(source).name, **choices)
    for warning in scored.attrs["warnings"]:
        options.echo_warning(warning)

    if out:
        write_file(out, _csv(scored, for_excel=True))
    if as_json:
        options.echo_json({"out": out and str(out)} | _summary(scored, kept.recipe.classes))
    elif out:
        counts = _summary(scored, kept.recipe.classes)["counts"]
        tally = " and ".join(f"{count:,} “{name}”" for name, count in reversed(counts.items()))
        click.echo(f"{kept.training.title}. {kept.training.sentence}")
        click.echo(" ".join(scored.attrs["guesses"]))
        click.echo(f"Wrote {counted(len(scored), 'row')} to {out}: {tally}.")
    else:
        click.echo(_csv(scored, for_excel=False), nl=False)


def _csv(scored: pd.DataFrame, for_excel: bool) -> bytes:
    """Excel needs a mark before any but ASCII letters. It spoils a script's first heading."""
    plain = csv_bytes(scored).removeprefix(BOM_UTF8)
    return BOM_UTF8 + plain if for_excel and not plain.isascii() else plain


def _summary(scored: pd.DataFrame, classes: tuple[str, str]) -> dict[str, Any]:
    verdicts, risks = (scored.iloc[:, place].tolist() for place in (0, 1))
    lines = zip(scored.index.tolist(), verdicts, risks, strict=True)
    return {
        "rows": len(scored),
        "positive": classes[1],
        "counts": {name: verdicts.count(name) for name in classes},
        **scored.attrs,
        "predictions": [{"row": row, "verdict": said, "risk": risk} for row, said, risk in lines],
    }
