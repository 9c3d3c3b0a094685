import gc
import os
import subprocess
import sys

import pytest
from numba import TypingError, njit

from dashboard.jobs import precompiling
from pima_models.core.clock import CLOCK
from pima_models.core.compiling import inner_kernel
from tests.driving import ROOT

KERNEL = "from pima_models.core.compiling import kernel\n{}\n@kernel\ndef {}():\n    return {}\n"


@pytest.mark.slow
def test_a_change_to_a_called_kernel_in_another_file_is_compiled_in(tmp_path):
    (tmp_path / "outer.py").write_text(KERNEL.format("from inner import inner", "outer", "inner()"))

    def answer(value):
        (tmp_path / "inner.py").write_text(KERNEL.format("", "inner", value))
        command = [sys.executable, "-B", "-c", "import outer; print(outer.outer())"]
        paths = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, [ROOT, tmp_path]))}
        return int(subprocess.check_output(command, env=paths))

    assert [answer(98), answer(164)] == [98, 164]


def test_the_training_clock_stands_still_while_a_kernel_compiles(monkeypatch):
    njit(lambda: 0)()  # a process's first also sets the compiler up
    ticks = iter(range(10**6))
    monkeypatch.setattr("pima_models.core.clock.perf_counter", lambda: next(ticks))
    monkeypatch.setattr(CLOCK, "offset", 0)
    start = CLOCK.now()
    assert njit(lambda: 1)() == 1
    assert CLOCK.now() - start == 2 < next(ticks) - start  # one before it, and one after


def test_an_inner_kernel_is_compiled_once_for_all_its_callers_and_constants():
    halve = inner_kernel(lambda number: number / 2)
    assert njit(lambda: halve(3) + halve(4))() == 3.5
    assert njit(lambda number: halve(number))(5) == 2.5
    assert len(halve.signatures) == 1


@pytest.mark.parametrize("collecting", [False, True])
def test_compiling_leaves_garbage_collection_as_it_was_even_if_it_fails(collecting):
    (gc.enable if collecting else gc.disable)()
    with pytest.raises(TypingError):
        njit(lambda: max(1, 2).missing)()
    after = gc.isenabled()
    gc.enable()
    assert after == collecting


@pytest.mark.parametrize("family", ["nand", "gp", "c45"])
def test_a_family_without_a_stamp_of_its_present_source_is_compiled(family, tmp_path, monkeypatch):
    monkeypatch.setattr(precompiling, "_stamp", lambda _: tmp_path / "stamp")
    assert not precompiling._is_compiled(family)
    (tmp_path / "stamp").write_text("an earlier release's")
    assert not precompiling._is_compiled(family)
    (tmp_path / "stamp").write_text(precompiling._version(family))
    assert precompiling._is_compiled(family)


def test_a_compiler_ends_when_its_server_does():
    command = [sys.executable, "-m", precompiling.__name__]
    compiler = subprocess.Popen(command, cwd=ROOT, stdin=subprocess.PIPE)
    compiler.stdin.close()
    assert compiler.wait(120) == 0


@pytest.mark.slow
def test_the_family_that_a_visitor_waits_for_is_compiled_first(monkeypatch):
    compiled, compilers = [], precompiling.Compilers()
    monkeypatch.setattr(precompiling, "_note_compiled", compiled.append)
    compilers.start(["c45", "fuzzy", "softset"], 1)
    compilers.wait_for("softset-percent")
    compilers.wait_for("fuzzy")
    compilers.wait_for("c45")
    assert compiled[0] == "softset"
    assert not compilers.unready
