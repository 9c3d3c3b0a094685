"""The server and the commands as processes: a rush, a proxy, signals and redirected output."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from benchmarks.visitor import Visitor
from pima_models import METHODS, Experiment
from pima_models.evaluation.snippet import python_snippet
from tests.driving import PIMA_LAB, ROOT, free_port, server_process, serving

pytestmark = pytest.mark.slow

PAGES = sorted({method.page for method in METHODS.values() if method.page})
STREAMLIT = [sys.executable, "-m", "streamlit", "run", "dashboard/app.py"]
WINDOWS = os.environ | {"PYTHONIOENCODING": "cp1252"}
posix = pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")


@pytest.mark.parametrize(
    "command", [[*PIMA_LAB, "--no-browser", "--port"], [*STREAMLIT, "--server.port"]]
)
def test_a_rush_on_a_new_server_meets_no_error(command):
    port = free_port()

    def visit(number):
        visitor = Visitor(f"http://127.0.0.1:{port}")
        visitor.open(PAGES[number % len(PAGES)])
        visitor.leave()
        return visitor.faults or bool(visitor.widgets["slider"])

    with server_process([*command, str(port)], port), ThreadPoolExecutor(30) as pool:
        assert list(pool.map(visit, range(30))) == [True] * 30


def test_no_method_imports_a_package_after_preloading():
    program = """
import sys, dashboard.preloading
from pima_models import METHODS
from pima_models import Experiment
from pima_models import load_table
from pima_models import run
before = set(sys.modules)
for name in METHODS:
    run(Experiment(load_table("heart"), name)).explain(0)
new = [name for name in set(sys.modules) - before if hasattr(sys.modules[name], "__path__")]
# numba's load under its own lock, and those of narwhals are empty.
print([name for name in new if not name.startswith(("numba.", "llvmlite.", "narwhals."))])
"""
    assert subprocess.check_output([sys.executable, "-c", program], cwd=ROOT).strip() == b"[]"


def test_a_long_link_may_arrive_in_pieces(server):
    request = f"GET /gp?pins={'a' * 40_000} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode()
    with socket.create_connection(("127.0.0.1", urlsplit(server).port)) as connection:
        for start in range(0, len(request), 1400):
            connection.sendall(request[start : start + 1400])
            time.sleep(0.002)
        assert connection.recv(12) == b"HTTP/1.1 200"


def test_a_proxys_host_name_can_be_allowed():
    def admits(port, host, origin):
        with socket.create_connection(("127.0.0.1", port)) as own:
            try:
                with connect(f"ws://{host}/_stcore/stream", sock=own, origin=f"https://{origin}"):
                    return True
            except InvalidStatus:
                return False

    with serving("--allow-host=lab.example") as address:
        port = urlsplit(address).port
        assert admits(port, "lab.example", "lab.example")
        assert admits(port, f"127.0.0.1:{port}", "lab.example")
        assert not admits(port, "other.example", "other.example")
        assert not admits(port, f"127.0.0.1:{port}", "other.example")


def test_output_can_be_redirected_on_windows(stand_in):
    program = python_snippet([Experiment(stand_in, "wbbn")])
    for command in ([*PIMA_LAB, "run", "wbbn"], [sys.executable, "-c", program]):
        assert "≤" in subprocess.check_output(command, cwd=ROOT, env=WINDOWS).decode()


@posix
@pytest.mark.parametrize(("jobs", "sign"), [(1, signal.SIGINT), (2, signal.SIGTERM)])
def test_a_signal_prints_what_had_finished_and_ends_the_workers(jobs, sign):
    psutil = pytest.importorskip("psutil")
    # It says on standard error when its first result is in.
    program = """
import os, pima_models.cli.main, pima_models.core.progress as p
note = p.Latest.note
def noting(self, *given):
    note(self, *given)
    if self.value and self.value.results:
        os.write(2, b"in\\n")
        p.Latest.note = note
p.Latest.note = noting
pima_models.cli.main.main()
"""
    methods = ["majority", "nand-ga:paper:generations=1000000:population=200"]
    command = [sys.executable, "-c", program, "compare", *methods, "--json", f"--jobs={jobs}"]
    with subprocess.Popen(command, cwd=ROOT, stdout=-1, stderr=-1, text=True) as process:
        assert process.stderr.readline() == "in\n"
        workers = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(sign)
        printed, said = process.communicate(timeout=60)
    assert [result["name"] for result in json.loads(printed)["results"]] == ["Majority"]
    assert (process.returncode, "Traceback" in said) == (130, False)
    alive = psutil.wait_procs(workers, timeout=3)[1]
    assert [worker for worker in alive if worker.status() != psutil.STATUS_ZOMBIE] == []
