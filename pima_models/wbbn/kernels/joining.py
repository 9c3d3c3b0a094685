"""From the frequent sets of one length to the candidates of the next."""

import numpy as np

from pima_models.core.compiling import kernel


@kernel
def join(
    sets: np.ndarray,
    subsets: np.ndarray,
    siblings: np.ndarray,
    conditions: np.ndarray,
    joined: np.ndarray,
    joined_subsets: np.ndarray,
) -> int:
    """Apriori's step: write out, and count, the sets one longer whose subsets are all in `sets`.

    `subsets[i, d]` is where set i, less its condition d, stands in the level below, and
    `siblings[p]` is how many sets begin with set p of that level.
    """
    count, last = 0, np.uint32(sets.shape[1] - 1)
    # Each set was joined from two siblings, and has a slot by the first and the gap to the second.
    # A gap of 0 is an empty slot, so the next parent's stands for any gap that is too wide.
    starts = np.zeros(len(siblings) + 1, np.int64)
    for index in range(len(sets)):
        starts[subsets[index, last] + 1] = subsets[index, last - 1] - subsets[index, last]
    for first in range(len(siblings)):
        starts[first + 1] += starts[first] + 1
    places = np.zeros(starts[-1] + 1, np.int64)  # from 1, and 0 for no set
    for index in range(len(sets)):
        first, second = subsets[index, last], subsets[index, last - 1]
        places[starts[first] + second - first] = index + 1
    end = later = 0  # of one set's siblings, and the first of them that ends in a later column
    for one in range(len(sets)):
        if one == end:
            end += siblings[subsets[one, last]]
        own = np.uint32(sets[one, last])
        while later < end and conditions[sets[later, last], 0] == conditions[own, 0]:
            later += 1
        for other in range(np.uint32(later), np.uint32(end)):
            added, out = sets[other, last], np.uint32(count)
            whole, dropped = True, np.uint32(0)
            while dropped < last:  # a range would be vectorised, at a loss
                parent = np.uint32(subsets[one, dropped])
                slot = starts[parent] + subsets[other, dropped] - parent
                place = places[np.uint32(min(slot, starts[parent + 1]))]
                joined[out, dropped], joined_subsets[out, dropped] = sets[one, dropped], place - 1
                whole &= place > 0
                dropped = np.uint32(dropped + 1)
            joined[out, last], joined[out, last + 1] = own, added
            joined_subsets[out, last], joined_subsets[out, last + 1] = other, one
            count += whole  # or else the next overwrites it: a branch would be mispredicted
    return count
