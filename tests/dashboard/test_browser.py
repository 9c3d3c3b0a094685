"""Fingers, quick keys, and a network that goes away."""

import random
import sys
from urllib.parse import parse_qsl, urlsplit

from tests.driving import ROOT, free_port, server_process, wait_until_idle


def link(tab):
    return dict(parse_qsl(urlsplit(tab.url).query))


def test_a_tap_picks_the_point_under_the_finger(browser, server):
    with browser.new_context(has_touch=True) as context:
        tab = context.new_page()
        tab.goto(f"{server}/gp")
        for place in (1, 5, 2):
            wait_until_idle(tab)
            point = tab.locator('[class*="st-key-front"] .scatterlayer .point').nth(place)
            size = point.evaluate("point => point.__data__.x")
            point.tap(force=True)
            tab.wait_for_url(f"**/*gp.chosen_size={size}", timeout=10_000)


def test_quick_keys_leave_the_slider_and_the_link_together(page):
    page.goto("/gp")
    wait_until_idle(page)
    slider, chance = page.get_by_role("slider", name="Most genes").first, random.Random(0)
    for _ in range(8):
        slider.focus()
        for key in ("ArrowRight", "ArrowLeft"):
            page.keyboard.press(key)
            page.wait_for_timeout(chance.choice([5, 10, 20]))
        wait_until_idle(page)
        assert "gp.max_genes" not in link(page)


def test_the_rule_table_stays_put_when_a_rule_is_switched(page):
    page.set_viewport_size({"width": 1280, "height": 1400})
    page.goto("/fuzzy")
    wait_until_idle(page)
    table = page.get_by_role("table", name="Rules")
    before = table.bounding_box()
    page.get_by_role("button", name="On: rule 2").click()
    page.wait_for_url("**/*fuzzy.rules=*")
    wait_until_idle(page)
    assert table.bounding_box() == before
    assert page.get_by_role("button", name="Off: rule 2").is_visible()


def test_an_upload_that_outstayed_its_session_is_asked_for_again(browser):
    port, file = free_port(), ROOT / "tests" / "tables" / "inputs" / "clean.csv"
    command = [sys.executable, "-m", "streamlit", "run", "dashboard/app.py"]
    options = [f"--server.port={port}", "--server.disconnectedSessionTTL=1"]
    with server_process([*command, *options], port), browser.new_context() as context:
        tab, sockets, offline = context.new_page(), [], []
        tab.route_web_socket(
            "**/stream",
            lambda own: own.close() if offline else sockets.extend([own, own.connect_to_server()]),
        )
        tab.goto(f"http://127.0.0.1:{port}/data")
        tab.locator("input[type=file]").set_input_files(file)
        tab.wait_for_url("**/*own-*")
        wait_until_idle(tab)
        offline.append(True)
        for socket in sockets:
            socket.close()
        tab.wait_for_timeout(2500)
        offline.clear()
        tab.get_by_text("This link needs its table").wait_for()
        wait_until_idle(tab)
        tab.locator("input[type=file]").set_input_files(file)
        tab.get_by_role("heading", name="Data", exact=True).wait_for()
