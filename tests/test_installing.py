"""The product as others install it, run from another folder."""

import os
import signal
import subprocess
import sys

import pytest

from dashboard.navigation import TITLES
from tests.driving import (
    PIMA_LAB,
    ROOT,
    free_port,
    is_outside,
    server_process,
    serving,
    wait_until_idle,
)

installs = pytest.mark.skipif(
    not os.environ.get("PIMA_LAB_INSTALL_TESTS"),
    reason="installs packages: set PIMA_LAB_INSTALL_TESTS=1",
)


def install(folder, *requirements):
    subprocess.run(["uv", "venv", "-q", "--python", sys.executable, folder], check=True)
    subprocess.run(["uv", "pip", "install", "-q", "--python", folder, *requirements], check=True)
    return folder / "bin"


def visit(browser, address, pages):
    tab, requests = browser.new_page(), []
    tab.set_default_timeout(900_000)  # the kernels compile first
    tab.on("request", lambda request: requests.append(request.url))
    for page in pages:
        tab.goto(f"{address}/{page.removeprefix('home')}")
        wait_until_idle(tab)
        assert tab.title() == f"{TITLES[page]} · Pima Lab"
        assert (
            tab.locator("[data-testid=stException], [data-testid=stAlertContentError]").count() == 0
        )
        assert tab.locator("h1").first.evaluate("h => getComputedStyle(h).fontSize") == "28px"
    tab.close()
    assert [url for url in requests if is_outside(url, address)] == []


@installs
def test_the_wheel_serves_every_page_from_a_cold_deep_link(tmp_path, browser):
    subprocess.run(["uv", "build", "-q", "--wheel", "-o", tmp_path, ROOT], check=True)
    scripts = install(tmp_path / "env", *tmp_path.glob("*.whl"))
    with serving(command=[scripts / "pima-lab"], cwd=tmp_path) as address:
        visit(browser, address, ["gp", *TITLES])


@installs
def test_a_git_url_installs(tmp_path, browser):
    scripts = install(tmp_path / "env", f"git+{ROOT.as_uri()}")
    with serving("--data=heart", command=[scripts / "pima-lab"], cwd=tmp_path) as address:
        visit(browser, address, ["data"])


@installs
def test_requirements_with_streamlit_run(tmp_path, browser):
    scripts, port = install(tmp_path / "env", "-r", ROOT / "requirements.txt"), free_port()
    command = [scripts / "streamlit", "run", "dashboard/app.py", f"--server.port={port}"]
    with server_process(command, port):
        visit(browser, f"http://127.0.0.1:{port}", ["nand", "home"])


@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_it_listens_on_loopback_alone_and_ctrl_c_stops_it_in_mid_job(browser):
    psutil, port = pytest.importorskip("psutil"), free_port()
    command = [*PIMA_LAB, "--no-browser", f"--port={port}"]
    terminal = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with server_process(command, port, **terminal) as process:
        tab = browser.new_page()
        tab.goto(f"http://127.0.0.1:{port}/nand?nand-ga.preset=paper&protocol=cv&repeats=100")
        tab.get_by_role("button", name="Stop").first.wait_for(timeout=120_000)
        sockets = psutil.Process(process.pid).net_connections()
        assert {end.ip for s in sockets for end in (s.laddr, s.raddr) if end} == {"127.0.0.1"}
        os.killpg(process.pid, signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
        tab.close()
