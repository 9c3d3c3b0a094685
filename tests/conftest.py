import os
from collections import defaultdict
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.testing.v1 import AppTest

from tests.driving import CHROMIUM, ROOT, is_outside, launch, serving, settle

MOST_WORKERS = 4  # each may have to compile the kernels


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config):
    """Tests that are named run slow ones too. The whole suite is shared among the cores."""
    if config.args_source == config.ArgsSource.ARGS:
        if not any(argument.startswith("-m") for argument in config.invocation_params.args):
            config.option.markexpr = ""
    elif config.pluginmanager.hasplugin("xdist") and not hasattr(config, "workerinput"):
        if config.option.numprocesses is None and not config.option.usepdb:
            config.option.numprocesses = min(os.cpu_count(), MOST_WORKERS)
        if config.option.dist == "no":
            config.option.dist = "worksteal"


def pytest_itemcollected(item):
    if {"browser", "server"} & set(item.fixturenames):
        item.add_marker("slow")
        if item.config.pluginmanager.hasplugin("xdist"):  # a browser and its server fill a core
            item.add_marker(pytest.mark.xdist_group("browser"))
    for mark in list(item.iter_markers("slow_unless")):
        if any(item.callspec.params[name] != value for name, value in mark.kwargs.items()):
            item.add_marker("slow")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Of a test's many cases, the first and the last are quick."""
    cases = defaultdict(list)
    for item in items:
        if not item.get_closest_marker("slow"):
            cases[item.path, item.originalname].append(item)
    for own in cases.values():
        for item in own[1:-1]:
            item.add_marker("slow")


@pytest.fixture(scope="session")
def stand_in():
    from pima_models import load_table

    return load_table("pima-synthetic")


@pytest.fixture(scope="session")
def original():
    from pima_models import load_table

    if not os.environ.get("PIMA_ORIGINAL"):
        pytest.skip("needs the original Pima table: set PIMA_ORIGINAL to your copy")
    return load_table(os.environ["PIMA_ORIGINAL"])


@pytest.fixture(scope="session")
def hostile(stand_in):
    """An upload whose names and words would be markup, if they were not kept as text."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        random.random((300, 5)), columns=["![](x)", "<b>x</b>", "a_b$", '"', "=1+1"]
    )
    labels = frame.iloc[:, :4].sum(axis=1) + (frame["=1+1"] > 0.5) > 2.5
    frame["=1+1"] = np.where(frame["=1+1"] > 0.5, "}$\\", "![](y)")
    own = {"name": "own.csv", "title": "own.csv", "origin": "own", "classes": ("<i>", "![](z)")}
    return replace(stand_in, frame=frame, labels=labels.to_numpy(np.int8), **own)


@pytest.fixture
def open_app(monkeypatch):
    """Opens a page without a browser: `open_app("gp", {"gp.preset": "paper"}, table=upload)`."""
    # The other tests compile the same kernels, in each of their processes.
    monkeypatch.setattr("dashboard.jobs.precompiling.start", lambda: None)

    def open_page(page, link=None, table=None):
        app = AppTest.from_file(ROOT / "dashboard" / "app.py", default_timeout=120)
        # Ours are all inline, and a search of every package for others takes 0.1 s.
        app._bidi_component_manager = BidiComponentManager()
        if table is not None:
            app.session_state["uploads"] = [table]
            link = {"table": table.key} | (link or {})
        app.switch_page(str(ROOT / "pages" / f"{page}.py"))
        app.session_state["link"] = dict(link or {})
        return settle(app)

    return open_page


@pytest.fixture(scope="session")
def server():
    with serving() as address:
        yield address


@pytest.fixture(scope="session")
def browser():
    playwright = pytest.importorskip("playwright.sync_api", reason="needs Playwright")
    if not CHROMIUM:
        pytest.skip("needs Chromium: put it on PATH, or set CHROMIUM")
    with playwright.sync_playwright() as driver:
        yield launch(driver)


@pytest.fixture
def page(browser, server):
    """A browser tab at 1280x720. It may contact only the server, and may meet no error."""
    context = browser.new_context(base_url=server, viewport={"width": 1280, "height": 720})
    context.set_default_timeout(600_000)  # Home takes minutes on a slow, busy machine
    tab, faults = context.new_page(), []
    tab.on("pageerror", lambda error: faults.append(str(error)))
    tab.on(
        "request",
        lambda request: faults.append(request.url) if is_outside(request.url, server) else None,
    )
    yield tab
    faults += tab.get_by_test_id("stException").all_inner_texts()
    context.close()
    assert faults == []


@pytest.fixture(scope="module")
def cluster():
    distributed = pytest.importorskip("distributed", reason="needs Dask")
    with pytest.MonkeyPatch.context() as patch:
        # Dask opens its dashboard's port even when it is told to have no dashboard.
        patch.setattr("distributed.node.ServerNode.start_http_server", lambda *_, **__: None)
        with distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=False,
            protocol="tcp://",
            host="127.0.0.1",
            dashboard_address=None,
            memory_limit=0,
        ) as started:
            assert not started.scheduler.services
            yield started
