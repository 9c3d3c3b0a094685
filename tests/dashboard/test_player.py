"""The player, in a browser."""

from tests.driving import wait_until_idle


def opened(page, address):
    page.goto(address)
    wait_until_idle(page)
    player = page.locator(".st-key-tabs .player")
    player.scroll_into_view_if_needed()
    return player, player.locator("output")


def test_it_steps_by_mouse_keys_and_clicker_with_no_trip_to_the_server(page):
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    player, place = opened(page, "/c45?tab=How+it+works")
    page.wait_for_timeout(500)
    sent.clear()
    page.keyboard.press("PageDown")
    assert place.inner_text().startswith("2 of") and "Threshold" in player.inner_text()
    player.get_by_role("button", name="Step").click()
    for key in ("ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    assert place.inner_text().startswith("4 of") and "step=4" in page.url
    player.get_by_role("slider").fill("9")
    player.get_by_role("button", name="Back").click()
    assert place.inner_text().startswith("8 of") and not sent


def test_the_link_holds_the_step_through_a_move_and_a_refresh(page):
    player, place = opened(page, "/gp?tab=Step+by+step&step=3&moment=7")
    assert place.inner_text().startswith("3 of")
    player.get_by_role("button", name="Back").click()
    page.get_by_role("slider", name="Most genes").press("ArrowLeft")
    page.wait_for_url(lambda url: "max_genes" in url and "step=2" in url)
    player, place = opened(page, page.url)
    assert place.inner_text().startswith("2 of")
    player.get_by_role("button", name="Back").click()
    assert "Generation 7" in player.inner_text() and "step=" not in page.url


def test_it_plays_and_presents(page):
    player, place = opened(page, "/softset?tab=How+it+works")
    player.get_by_role("button", name="Present").click()
    page.wait_for_function("document.fullscreenElement")
    assert player.bounding_box()["width"] == 1280
    player.get_by_role("button", name="Play").click()
    assert place.inner_text().startswith("2 of")
    player.get_by_role("button", name="Pause").click()


def test_a_table_of_two_inputs_shows_its_boundary_as_training_went_on(page):
    page.goto("/gp?table=ring")
    wait_until_idle(page)
    player = page.locator(".st-key-picture .player")
    assert "The trained model" in player.inner_text()
    player.get_by_role("button", name="Play").click()
    player.get_by_text("Generation: 3").wait_for()
