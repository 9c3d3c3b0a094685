"""Every page, by keyboard alone."""

import re

import pytest

from dashboard.navigation import SECTIONS
from tests.driving import wait_until_idle

expect = pytest.importorskip("playwright.sync_api", reason="needs Playwright").expect

MOST_STOPS = 200
# What has the focus, even within a component.
FOCUSED = """() => {
    let own = document.activeElement;
    while (own.shadowRoot?.activeElement) own = own.shadowRoot.activeElement;
    return own;
}"""
# A grid's cells are painted on a canvas, which shows the focus for them.
STOP = """async own => {
    if (own === document.body) return null;
    await new Promise(requestAnimationFrame);
    const { top, bottom, width } = (own.closest("canvas") ?? own).getBoundingClientRect();
    const labels = [...(own.labels ?? []), ...(own.ariaLabelledByElements ?? []), own];
    const name = own.ariaLabel || labels.map((label) => label.textContent).join("");
    return { name, seen: width > 0 && bottom > 0 && top < innerHeight, html: own.outerHTML };
}"""


def focused(page):
    return page.evaluate_handle(FOCUSED).evaluate(STOP)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)
        wait_until_idle(page)


def tab_to(page, name, key="Tab"):
    for _ in range(MOST_STOPS):
        page.keyboard.press(key)
        if (stop := focused(page)) and re.search(name, stop["name"]):
            return
    pytest.fail(f"{key} does not reach {name}")


def assert_every_stop_is_named_and_in_view(page):
    """Once round the page, which no control may trap."""
    ends = 0
    for _ in range(2 * MOST_STOPS):
        page.keyboard.press("Tab")
        if stop := focused(page):
            assert stop["name"] and stop["seen"], stop["html"][:300]
        elif (ends := ends + 1) == 2:
            return
    pytest.fail("Tab never leaves the page")


def test_the_menu_leads_to_every_page_and_tab_through_each(page):
    page.goto("/data?table=heart&compare.tuned=c45,fuzzy&sweep.method=c45&sweep.seeds=1")
    wait_until_idle(page)
    for section, entries in reversed(SECTIONS.items()):
        for place, entry in enumerate(entries.values()):
            tab_to(page, f"^{section or entry.title}")
            press(page, "Enter", *(["ArrowDown"] * place + ["Enter"] if section else []))
            expect(page).to_have_title(f"{entry.title} · Pima Lab", timeout=60_000)
            wait_until_idle(page)
            assert_every_stop_is_named_and_in_view(page)


def test_the_focus_outlives_its_button_and_comes_back_from_a_dialog(page):
    page.goto("/c45")
    wait_until_idle(page)
    tab_to(page, "Rows: rule 2")
    press(page, "Enter")
    page.get_by_role("dialog").wait_for()
    press(page, "Escape")
    expect(page.get_by_role("button", name="Rows: rule 2")).to_be_focused()

    tab_to(page, "^Model$", "Shift+Tab")
    press(page, "ArrowRight", "ArrowRight")
    for name in ("Start from nothing", "Split: Glucose", "Undo$"):
        tab_to(page, f"^(undo)?{name}")
        press(page, "Enter")
        assert focused(page), name


def test_keys_give_what_a_click_on_a_chart_gives(page):
    page.goto("/gp?tab=Front")
    wait_until_idle(page)
    tab_to(page, "Show: 1 node")
    press(page, "Enter")
    page.wait_for_url("**/*gp.chosen_size=1")

    page.goto("/nand?tab=Swarm")
    wait_until_idle(page)
    page.get_by_role("button", name="Play").wait_for()
    tab_to(page, "^▶ Play")
    page.keyboard.press("Enter")
    page.get_by_text(re.compile(r"^Generation \d$")).wait_for()
