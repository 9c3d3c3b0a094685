"""Starting the dashboard's server."""

import socket
import tomllib
import webbrowser
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from importlib import import_module
from pathlib import Path
from threading import Timer
from typing import Any

import streamlit as st
from starlette.requests import Request
from starlette.responses import HTMLResponse
from starlette.routing import Route

from dashboard.jobs import precompiling
from dashboard.jobs.pool import JOBS
from dashboard.lessons.reading import OWN, read_folder
from dashboard.navigation import ROOT, TITLES
from dashboard.privacy import keep_private
from dashboard.state import tables
from pima_models.core.errors import InputError
from pima_models.tables.table import Table

_LOOPBACK = ["127.0.0.1", "localhost", "::1"]


def serve(
    table: Table,
    host: str,
    port: int | None,
    open_browser: bool,
    names: Sequence[str] = (),
    lessons: Path | None = None,
    scheduler: str | None = None,
) -> None:
    """`names` are the host names that a proxy may pass on. `scheduler` is a Dask cluster's."""
    _check_address(host, port)
    OWN.update(read_folder(lessons, "own-") if lessons else {})
    keep_private()
    precompiling.start()
    tables.set_default(table)
    import_module("dashboard.preloading")
    import_module("dashboard.jobs.workers").WORKERS.start(scheduler)
    # Streamlit would look for its settings in the working folder.
    settings = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    config = dict(_flattened(settings)) | {"server.address": host}
    if port:
        config["server.port"] = port
    if host in _LOOPBACK:  # no other site's page may read the table
        config["server.allowedHosts"] = [*_LOOPBACK, *names]
    # A proxy may give its own name as the host, so that only the page's origin has the public one.
    config["server.corsAllowedOrigins"] = list(names)

    @asynccontextmanager
    async def lifespan(app: st.App) -> AsyncIterator[None]:
        if open_browser:
            name = "localhost" if host in ("0.0.0.0", "::", "::1") else host
            Timer(0.2, webbrowser.open, [f"http://{name}:{st.get_option('server.port')}"]).start()
        yield
        JOBS.stop_all()

    routes = [Route(f"/{page}", _deep_link) for page in TITLES]
    st.App(Path(__file__).with_name("app.py"), lifespan=lifespan, routes=routes).run(config=config)


def _deep_link(request: Request) -> HTMLResponse:
    """Streamlit's page, told where its server is. It would otherwise find out by failing twice."""
    page = (Path(st.__file__).with_name("static") / "index.html").read_text(encoding="utf-8")
    told = "<script>window.__streamlit = {BACKEND_BASE_URL: new URL('.', location).href}</script>"
    return HTMLResponse(page.replace("<head>", f"<head>{told}", 1))


def _check_address(host: str, port: int | None) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port or 0), family=family).close()
    except OSError as error:
        raise InputError(f"Cannot listen on {host}: {error.strerror}.") from None


def _flattened(settings: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value
