import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import pytest

from dashboard.easel import Easel


def test_pages_are_drawn_one_at_a_time_and_turns_nest():
    easel, drawing, crowds = Easel(lease=60), set(), []

    def draw(page):
        with easel.turn(), easel.turn():
            drawing.add(page)
            time.sleep(0.002)
            crowds.append(len(drawing))
            drawing.remove(page)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(draw, range(40)))
    assert crowds == [1] * 40


def test_a_costly_page_lets_a_later_one_go_first():
    easel, order = Easel(lease=60), []

    def draw(costly):
        with easel.turn(60 * costly):
            order.append(costly)

    with ThreadPoolExecutor(2) as pool, easel.turn():
        for waiting, costly in enumerate([True, False], 1):
            pool.submit(draw, costly)
            while len(easel._waiting) < waiting:
                time.sleep(0.001)
    assert order == [False, True]


def test_a_page_that_is_slow_or_fails_holds_up_no_other():
    easel, drawn = Easel(lease=0.01), Event()

    def draw():
        with easel.turn():
            drawn.set()

    with ThreadPoolExecutor(1) as pool, pytest.raises(KeyError), easel.turn():
        pool.submit(draw)
        assert drawn.wait(60)
        raise KeyError
    assert not easel._drawing
