"""Driving the dashboard, with and without a browser."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path

ROOT = Path(__file__).parents[1]
CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
PIMA_LAB = [sys.executable, "-c", "from pima_models.cli.main import main; main()"]
IDLE = """() => document.querySelector('[data-test-script-state="notRunning"] h1')
    && !document.querySelector('[class*="st-key-stop-"], [data-testid="stSkeleton"]')"""


def settle(app):
    """Rerun an `AppTest` until its background jobs have finished."""
    for _ in range(6000):
        app.run()
        assert not app.exception, app.exception[0].stack_trace
        if not any((button.key or "").startswith("stop ") for button in app.button):
            assert_charts_follow_the_schema(app)
            return app
        time.sleep(0.1)
    raise TimeoutError("a job is still running")


def go(app, page, **entries):
    """Switch pages within one visit, with some more of the link's entries."""
    app.switch_page(str(ROOT / "pages" / f"{page}.py"))
    app.session_state["link"] = app.session_state["link"] | entries
    app.query_params.clear()
    return settle(app)


def panels(app):
    """Opens each panel of each section or tab in turn, and gives its name."""
    for section in [tab.label for tab in app.tabs] or [""]:
        app.session_state["link"] = app.session_state["link"] | {"tab": section}
        choices = [g for g in settle(app).button_group if (g.key or "").startswith("panel ")]
        yield section
        for name in choices[0].options[1:] if choices else ():
            app.session_state["link"] = app.session_state["link"] | {"tab": name}
            settle(app)
            yield name


def assert_charts_follow_the_schema(app):
    """Plotly would neither refuse nor rewrite any part of them."""
    for chart in app.get("plotly_chart"):
        _check_chart(chart.proto.spec)


@cache
def _check_chart(spec):
    import plotly.graph_objects as go

    def without_nulls(part):
        kept = {name: value for name, value in part.items() if name != "template"}
        return {name: value for name, value in kept.items() if value not in (None, [], {})}

    read = partial(json.loads, object_hook=without_nulls)
    assert read(go.Figure(read(spec)).to_json()) == read(spec)


def rules_shown(app):
    """The columns of the first table of rules."""
    tables = (each.proto for each in app.get("bidi_component"))
    data = json.loads(
        next(table for table in tables if table.component_name == "wrapping_table").json
    )
    return {column["name"]: column["texts"] for column in data["columns"]}


def open_panel(tab, section, panel):
    tab.get_by_role("tab", name=section).click()
    tab.locator('[class*="st-key-panel-"]').get_by_text(panel, exact=True).click()


def panel_names(view):
    return [name for section in view.sections.values() for name in section]


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label == label)


def click(app, label):
    return labelled(app.button, label).click().run()


def edit_column(app, column, heading, value):
    """Change a cell of the column table, as a browser reports it."""
    editor = next(each for each in app.dataframe if "Role" in each.value)
    states = app._tree.get_widget_states()
    at = list(editor.value["Column"]).index(column)
    edits = {"edited_rows": {at: {heading: value}}, "added_rows": [], "deleted_rows": []}
    states.widgets.add(id=editor.proto.id, string_value=json.dumps(edits))
    return app._run(states)


def shown(app, slot):
    return app.session_state[f"tracked {slot}"].value


def texts(app):
    """The page's sentences, without Markdown's escapes."""
    elements = [*app.markdown, *app.caption, *app.info, *app.warning]
    joined = " ".join(element.value for element in elements)
    return joined.replace("\\", "").replace("\u2060", "").replace("\xa0", " ")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@contextmanager
def server_process(command, port, **options):
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, **{"cwd": ROOT} | options)
    try:
        for _ in range(6000):
            assert process.poll() is None, "the server stopped"
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.01)
        yield process
    finally:
        process.kill()
        process.wait()


@contextmanager
def serving(*arguments, command=PIMA_LAB, **options):
    port = free_port()
    with server_process([*command, "--no-browser", f"--port={port}", *arguments], port, **options):
        yield f"http://127.0.0.1:{port}"


def launch(driver):
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
    return driver.chromium.launch(executable_path=CHROMIUM, args=quiet)


def is_outside(url, server):
    return not url.startswith((server, "data:", "blob:", "file:"))


def wait_until_idle(tab):
    """Wait until the page has been drawn, and neither its script nor a job is running."""
    tab.wait_for_timeout(250)  # a widget sends its change after a short delay
    tab.wait_for_function(IDLE)
