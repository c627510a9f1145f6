"""The HTML report, in a real browser."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.xval.reports.support import HOSTILE, trace_of
from xval.reports import html
from xval.reports.terminal import printable

QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"]
QUIET += ["--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    found = filter(None, map(shutil.which, ("chromium", "google-chrome", "chromium-browser")))
    if (path := next(found, None)) is None:
        pytest.skip("no Chromium or Chrome is on PATH")
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=path, args=QUIET)
        yield launched
        launched.close()


@pytest.fixture
def show(browser, tmp_path):
    """Opens a report. No page may log an error, or ask for anything but itself."""
    file, pages, noise = tmp_path / "report.html", [], []

    def open_page(report, **options):
        file.write_text(html.render(report), encoding="utf-8")
        page = browser.new_page(**options)
        pages.append(page)
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", noise.append)
        page.on("request", lambda it: it.url == file.as_uri() or noise.append(it.url))
        page.goto(file.as_uri())
        return page

    yield open_page
    for page in pages:
        page.close()
    assert noise == []


def claim_row(page, name):
    return page.locator(".claims tr", has=page.get_by_text(name, exact=True))


def follow_link(page, claim):
    link = claim_row(page, claim).get_by_role("link")
    link.click()
    return page.locator(link.get_attribute("href"))


def test_each_kind_of_evidence_is_shown_as_what_it_is(show, full_report):
    page = show(full_report)
    stages = page.locator(".stages .badge").all_inner_texts()
    assert stages == ["not checked", "fail", "fail", "incomplete"]
    for name, statuses in {
        "never_lost": ["checked", "proved", "not checked"],
        "one_holder": ["failed", "proof broken", "not checked"],
        "handed_over": ["checked", "incomplete", "not checked"],
    }.items():
        assert claim_row(page, name).locator(".badge").all_inner_texts() == statuses
    text = page.locator("main").text_content()
    for fact in ("1,234 Lean declarations", "kernel replay: not run", "a sample", "not counted"):
        assert fact in text
    assert all(it in text for it in ("Moving run", "ab" * 32, *full_report["sources"].values()))


def test_the_stepper_walks_a_trace_and_round_its_loop(show, report):
    trace = follow_link(show(report), "returns_to_zero")

    def position():
        return trace.locator(".state tr", has_text="position").locator("td").inner_text()

    assert trace.locator(".diagram").count() == 0
    assert trace.locator(".repeats .index").all_inner_texts() == ["2", "3", "4"]
    assert "Steps 2 to 4 repeat forever" in trace.locator(".ending").inner_text()
    trace.get_by_text("initial state").click()
    assert trace.get_by_label("Previous step").is_disabled()
    seen = [position()]
    for _ in range(6):
        trace.get_by_label("Next step").click()
        seen.append(position())
    assert "".join(seen) == "0123123"
    assert trace.locator(".differs th").all_inner_texts() == ["position"]
    trace.get_by_label("Step", exact=True).fill("2")
    trace.locator("[aria-current=true]").press("ArrowUp")
    assert trace.locator(".caption").inner_text() == "Step 1 of 4: turn()"


def test_the_diagram_lines_up_with_the_steps(show, report):
    trace = follow_link(show(report), "one_holder")
    lanes = trace.locator(".lanes text").all_text_contents()
    assert lanes == ["Node 0", "Node 1", "Node 2", "shared"]
    assert trace.locator(".arrow").count() == 2
    for step in range(1, 5):
        dot = trace.locator(f".dot[data-step='{step}']").bounding_box()
        row = trace.locator(".steps li").nth(step).bounding_box()
        assert dot["y"] + dot["height"] / 2 == pytest.approx(row["y"] + row["height"] / 2, abs=1)
    assert trace.get_by_label("Next step").is_disabled()
    trace.get_by_label("Previous step").click()
    assert trace.locator(".dot.later").count() == 1


def test_a_run_that_idles_or_never_starts(show, report):
    trace_of(report, "below_three")["loop"] = 3
    trace_of(report, "one_holder")["steps"] = []
    page = show(report)
    trace = follow_link(page, "below_three")
    assert "idles forever" in trace.locator(".ending").inner_text()
    assert trace.get_by_label("Next step").is_disabled()
    assert "0 steps" in follow_link(page, "one_holder").inner_text()


def test_text_stays_text(show, hostile_report):
    page = show(hostile_report)
    assert page.title() == "xval: fail"
    assert page.locator("img, b, i").count() == 0
    assert page.locator(".claims th p").first.text_content().endswith(printable(HOSTILE))
    assert page.locator(".trace").count() == page.locator(".stepper:not([hidden])").count() == 6
    assert "</script><b>bold</b>" in page.locator(".state").first.inner_text()


def test_light_dark_and_narrow(show, full_report):
    page = show(full_report, color_scheme="dark", viewport={"width": 400, "height": 800})

    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0]) < 128

    assert is_dark()
    page.get_by_role("button", name="Light / dark").click()
    assert not is_dark()
    follow_link(page, "one_holder")
    assert page.evaluate("document.documentElement.scrollWidth") == 400


def test_a_trace_can_be_read_without_scripts(show, report):
    trace = show(report, java_script_enabled=False).locator(".trace").first
    assert "position = 3" in trace.inner_text()
    assert not trace.locator(".stepper").is_visible()
