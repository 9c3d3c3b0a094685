"""What a family is given in order to tell the steps of one training."""

from typing import Any, NamedTuple

import numpy as np

from pima_models.learning.aim import Rows


class Replay(NamedTuple):
    """Training is deterministic, so running it again with these gives the very same steps."""

    fitted: Any  # the estimator
    rows: Rows
    seed: int
    row: np.ndarray  # one to follow through the model
    moment: int = 1  # the generation or epoch to look at
