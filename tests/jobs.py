"""Work for the tests of workers, which have to be able to import it."""

import os
import time
from itertools import count


def process_of(_):
    return os.getpid()


def die(_):
    os._exit(1)


def tick(progress):
    """Its share counts the hundredths of a second that it was given."""
    for ticks in count():
        if progress(ticks, list):
            return ticks
        time.sleep(0.01)
    return None


def hold(size, seconds, progress):
    held = b"x" * size
    for _ in range(round(100 * seconds)):
        progress(0.5, list)
        time.sleep(0.01)
    return len(held)
