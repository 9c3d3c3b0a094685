"""The smallest change of one input that flips a verdict."""

from dataclasses import dataclass

import numpy as np

from pima_models.core.model import ReadableModel

_MOST_TRIALS = 4000  # rows scored in one pass, over all inputs
_REFINING_TRIALS = 100


@dataclass(frozen=True)
class Span:
    """The values that an input takes in the training rows."""

    low: float
    high: float
    step: float  # the precision that they are written with
    spread: float  # their standard deviation

    @classmethod
    def of(cls, values: np.ndarray) -> Span:
        known = values[~np.isnan(values)]
        if not len(known) or not np.ptp(known):
            only = float(known[0]) if len(known) else 0.0
            return cls(only, only, step=1.0, spread=1.0)
        # Four figures of the range are as fine as anyone reads.
        finest = max(0, 4 - int(np.floor(np.log10(np.ptp(known)))))
        sample = known[:2000]
        digits = next((d for d in range(finest) if (sample.round(d) == sample).all()), finest)
        return cls(float(known.min()), float(known.max()), 10.0**-digits, float(known.std()))

    @property
    def digits(self) -> int:
        return round(-np.log10(self.step))

    def grid(self, start: float, end: float, most: int) -> np.ndarray:
        count = int(min(most, abs(end - start) / self.step + 1.5))
        return np.linspace(start, end, count).round(self.digits)


@dataclass(frozen=True)
class Flip:
    position: int  # of the input
    value: float


def smallest_flip(model: ReadableModel, row: np.ndarray, spans: list[Span]) -> Flip | None:
    """The nearest flip inside the training range, in standard deviations, or `None`.

    Another level of a text column counts as one standard deviation.
    """
    columns = model.schema.columns
    verdict = model.scores(row[None])[0] > 0.5
    starts = np.where(np.isnan(row), [column.fill for column in columns], row)

    def flips(positions: np.ndarray, values: np.ndarray) -> np.ndarray:
        trials = np.tile(row, (len(values), 1))
        trials[np.arange(len(values)), positions] = values
        return (model.scores(trials) > 0.5) != verdict

    most = max(16, _MOST_TRIALS // len(spans))
    grids = [span.grid(span.low, span.high, most) for span in spans]
    positions = np.repeat(np.arange(len(spans)), [len(grid) for grid in grids])
    values = np.concatenate(grids)
    flipped = flips(positions, values)
    if not flipped.any():
        return None
    distances = np.abs(values - starts[positions]) / np.take([s.spread for s in spans], positions)
    distances[np.take([column.levels is not None for column in columns], positions)] = 1.0
    nearest = np.flatnonzero(flipped)[distances[flipped].argmin()]
    position, value = int(positions[nearest]), values[nearest]

    # A wide range was tried in strides, so close in on the border.
    near = starts[position]
    while columns[position].levels is None:
        between = spans[position].grid(near, value, _REFINING_TRIALS)
        first = int(flips(np.full(len(between), position), between).argmax())
        if first == 0 or (near, value) == (between[first - 1], between[first]):
            break
        near, value = between[first - 1], between[first]
    return Flip(position, float(value))
