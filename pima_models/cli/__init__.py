"""The `pima-lab` command. Each subcommand imports the library only when it runs."""

import os

# One thread a job: users share the cores, and results do not depend on how many there are.
for _variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(_variable, "1")
