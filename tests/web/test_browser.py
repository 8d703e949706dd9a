"""The page in real Chromium, under a path prefix."""

import contextlib
import itertools
import os
import re
import shutil
import threading
from pathlib import Path

import flask
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect, sync_playwright
from werkzeug.middleware.dispatcher import DispatcherMiddleware
from werkzeug.serving import make_server

import minisearch
from minisearch.settings import Settings

PHONE, DESKTOP = {"width": 360, "height": 740}, {"width": 1280, "height": 800}
NO_BACKGROUND_TRAFFIC = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


@contextlib.contextmanager
def served(app):
    server = make_server("127.0.0.1", 0, app, threaded=True)
    threading.Thread(target=server.serve_forever, args=(0.02,)).start()
    try:
        yield f"http://127.0.0.1:{server.port}"
    finally:
        server.shutdown()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        installed = map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])
        candidates = [os.environ.get("CHROMIUM"), *installed, playwright.chromium.executable_path]
        path = next((path for path in candidates if path and Path(path).exists()), None)
        if not path:
            pytest.skip("Chromium is not on PATH, and CHROMIUM does not name it")
        with playwright.chromium.launch(executable_path=path, args=NO_BACKGROUND_TRAFFIC) as launched:
            yield launched


@pytest.fixture(scope="module")
def other_site():
    """A site on another origin, whose page embeds the script that it is asked to."""
    app = flask.Flask(__name__)
    page = '<!doctype html><html lang="en"><title>Docs</title><link rel="icon" href="data:,">'
    page += '<main><h1>Docs</h1><script src="{{ request.args.script }}" defer></script></main>'
    app.get("/")(lambda: flask.render_template_string(page))
    with served(app) as address:
        yield address


@pytest.fixture(scope="module")
def server(web_index, awkward_index, other_site):
    apps = {
        "/find": minisearch.create_app(
            web_index, Settings(), allow_origins=[other_site], examples=["LeBron"]
        ),
        "/awkward": minisearch.create_app(awkward_index, Settings(), allow_origins=[other_site]),
    }
    with served(DispatcherMiddleware(minisearch.create_app(web_index, Settings()), apps)) as address:
        yield address


@pytest.fixture
def page(browser, server):
    """Fails the test on any script error, policy violation, failed request or dialog."""
    with browser.new_context(base_url=f"{server}/find/", viewport=DESKTOP, locale="en") as context:
        opened = context.new_page()
        opened.faults = faults = []
        opened.on("console", lambda message: message.type == "error" and faults.append(message.text))
        opened.on("pageerror", lambda error: faults.append(error))
        opened.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        yield opened
        assert not faults


def box(page):
    return page.locator("input[name=q]")


def titles(page):
    return page.locator(".hit h2")


def test_searching_lebron_shows_the_profile_and_why(page):
    page.goto(".")
    page.keyboard.type("LeBron")
    page.keyboard.press("Enter")
    expect(page).to_have_url("search?q=LeBron")
    expect(titles(page).first).to_have_text("LeBron James")
    expect(page.get_by_role("status")).to_have_text(re.compile(r"\d+ results"))
    page.get_by_text("Why this result").first.click()
    text, links, score = map(float, page.locator(".why[open] tr:not(.term) td:last-child").all_inner_texts())
    assert links > 0 and text + links == pytest.approx(score, abs=0.002)
    page.get_by_role("link", name="Reader view").first.click()
    expect(page.locator("article h1 mark")).to_have_text("LeBron")
    expect(page.get_by_role("heading", name="Links in")).to_be_visible()


def test_typing_shows_results_and_completions_in_one_history_entry(page):
    page.goto("search?q=Curry")
    for typed in ("cav", "cavali"):
        box(page).fill(typed)
        expect(page).to_have_url(f"search?q={typed}")
    expect(titles(page).first).to_contain_text("Cavaliers")
    expect(page.get_by_role("option").first).to_have_text("cavaliers")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url("search?q=cavaliers")
    page.go_back()
    expect(box(page)).to_have_value("Curry")
    expect(titles(page).first).to_contain_text("Curry")
    page.go_forward()
    expect(box(page)).to_have_value("cavaliers")


def test_the_slider_and_the_switch_reorder_the_hits(page, client):
    def expect_order(state):
        expect(page).to_have_url(f"search?{state}")
        shown = page.locator(".why").evaluate_all("all => all.map(why => why.dataset.hit)")
        assert shown == [hit["id"] for hit in client.get(f"/api/search?{state}").json["hits"]]
        return shown

    page.goto("search?q=LeBron")
    page.get_by_label("TF-IDF").check()
    blended = expect_order("q=LeBron&scorer=tfidf")
    page.get_by_label("Link weight").fill("0")
    assert expect_order("q=LeBron&scorer=tfidf&link_weight=0") != blended
    page.go_back()
    expect(page.get_by_label("Link weight")).to_have_value("1")
    page.go_back()
    expect(page.get_by_label("BM25F")).to_be_checked()


def test_paging_and_facets_work_in_place(page):
    page.goto("search?q=LeBron")
    page.evaluate("window.sameDocument = true")
    page.get_by_role("link", name="Next", exact=True).click()
    expect(page.locator("h1")).to_contain_text("11–20 of")
    page.get_by_role("navigation", name="Site").get_by_role("link", name="news.example").click()
    expect(page).to_have_url("search?q=LeBron&site=news.example")
    box(page).fill("finals")
    expect(page).to_have_url("search?q=finals&site=news.example")
    assert all(crumbs.startswith("news.example") for crumbs in page.locator(".crumbs").all_inner_texts())
    assert page.evaluate("window.sameDocument")


def test_chinese_is_searched_only_once_the_input_method_is_done(page):
    page.clock.install()
    page.goto("search?hl=zh")
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    box(page).focus()
    input_method = page.context.new_cdp_session(page)
    input_method.send("Input.imeSetComposition", {"text": "lebulang", "selectionStart": 8, "selectionEnd": 8})
    page.clock.run_for(1000)
    input_method.send("Input.insertText", {"text": "勒布朗"})
    expect(titles(page).first).to_have_text("勒布朗·詹姆斯")
    expect(page.locator("h1")).to_contain_text("条结果")
    assert asked and not any("lebulang" in address for address in asked)


def test_the_keyboard_reaches_the_box_and_the_hits(page):
    page.goto("search?q=LeBron")
    page.keyboard.press("/")
    expect(box(page)).to_be_focused()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowDown")
    expect(titles(page).nth(1).get_by_role("link")).to_be_focused()


def test_a_lost_connection_is_said_and_recovered_from(page):
    page.goto("search?q=Curry")
    page.context.set_offline(True)
    box(page).fill("LeBron")
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    page.context.set_offline(False)
    page.keyboard.press("Enter")
    expect(titles(page).first).to_have_text("LeBron James")
    expect(page.get_by_role("alert")).to_be_hidden()
    page.faults.clear()


def test_the_page_works_without_javascript(browser, server):
    with browser.new_context(java_script_enabled=False, viewport=PHONE, locale="en") as context:
        page = context.new_page()
        page.goto(f"{server}/find/")
        box(page).fill("LeBron")
        box(page).press("Enter")
        expect(titles(page).first).to_have_text("LeBron James")
        page.get_by_text("Ranking and filters").click()
        page.get_by_label("Link weight").press("Home")
        page.get_by_role("button", name="Apply").click()
        expect(page.locator(".why summary").first).to_contain_text("PageRank 0.00")


def test_the_widget_searches_from_another_origin(page, server, other_site):
    page.goto(f"{other_site}/?script={server}/find/widget.js")
    box(page).fill("LeBron")
    first = page.locator("a.hit").first
    expect(first).to_have_attribute("href", "https://wiki.example/people/lebron-james.html")
    page.keyboard.press("ArrowDown")
    expect(first).to_be_focused()
    assert not Axe().run(page).response["violations"]
    page.get_by_role("link", name="See all results").click()
    expect(page).to_have_url("search?q=LeBron&hl=en")


def test_from_an_unnamed_origin_the_widget_is_a_plain_form(page, server, other_site):
    page.goto(f"{other_site}/?script={server}/widget.js")
    with page.expect_console_message(lambda message: "--allow-origin" in message.text):
        box(page).fill("LeBron")
    expect(page.locator("a.hit")).to_have_count(0)
    page.keyboard.press("Enter")
    expect(titles(page).first).to_have_text("LeBron James")
    page.faults.clear()


def test_markup_in_pages_and_queries_stays_text(page, server, other_site):
    for address in (f"{server}/awkward/", f"{other_site}/?script={server}/awkward/widget.js"):
        page.goto(address)
        box(page).fill("otter <img src=x onerror=alert(2)>")
        expect(page.locator(".snippet", has_text="<script>alert(1)</script>")).to_be_visible()
        expect(page.locator("img[src=x]")).to_have_count(0)
        assert set(page.locator("a").evaluate_all("all => all.map(a => a.protocol)")) == {"http:", "https:"}


@pytest.mark.parametrize("viewport", [DESKTOP, PHONE])
def test_the_map_has_clear_labels_and_leads_to_a_pages_neighbourhood(page, viewport):
    page.set_viewport_size(viewport)
    page.goto("search")
    page.get_by_role("link", name="Link map").click()
    picture = page.get_by_role("group", name="Link map")
    expect(picture).to_be_visible()
    boxes = picture.locator("text").evaluate_all("all => all.map(text => text.getBoundingClientRect())")
    assert len(boxes) >= 8
    for one, other in itertools.combinations(boxes, 2):
        shared_width = min(one["right"], other["right"]) - max(one["left"], other["left"])
        assert shared_width <= 0 or abs(one["top"] - other["top"]) >= 12
    picture.locator(".mark").first.click()
    expect(page.locator("h1")).to_have_text("LeBron James")
    expect(page.get_by_role("group", name="This page and its neighbours")).to_be_in_viewport()


@pytest.mark.parametrize(("theme", "viewport", "language"), [("light", DESKTOP, "en"), ("dark", PHONE, "zh")])
@pytest.mark.parametrize(
    "path", ["search?", "search?q=LeBron&", "page?id=wiki.example/index.html&q=NBA&", "map?"]
)
def test_pages_are_accessible_and_fit_the_screen(page, path, theme, viewport, language):
    page.emulate_media(color_scheme=theme)
    page.set_viewport_size(viewport)
    page.goto(f"{path}hl={language}")
    if "LeBron" in path:
        page.locator(".why summary").first.click()
        page.locator(".refine").evaluate("panel => panel.open = true")
        box(page).fill("lebr")
        expect(page.get_by_role("option").first).to_be_visible()
        expect(page.locator(".as-typed")).to_be_visible()
    report = Axe().run(page)
    assert not report.violations_count, report.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
