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
        "handed_over": ["shown", "incomplete", "not checked"],
    }.items():
        assert claim_row(page, name).locator(".badge").all_inner_texts() == statuses
    text = page.locator("main").text_content()
    for fact in ("1,234 Lean declarations", "not replayed", "a sample", "not counted"):
        assert fact in text
    assert all(it in text for it in ("Moving", "ab" * 32, *full_report["sources"].values()))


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


def assert_dots_are_on_their_rows(trace):
    for step in range(1, 5):
        dot = trace.locator(f".dot[data-step='{step}']").bounding_box()
        row = trace.locator(".steps li").nth(step).bounding_box()
        assert dot["y"] + dot["height"] / 2 == pytest.approx(row["y"] + row["height"] / 2, abs=1)


def test_the_diagram_lines_up_with_the_steps(show, report):
    trace = follow_link(show(report), "one_holder")
    lanes = trace.locator(".lanes text").all_text_contents()
    assert lanes == ["Node 0", "Node 1", "Node 2", "shared"]
    assert trace.locator(".arrow").count() == 2
    assert_dots_are_on_their_rows(trace)
    assert trace.get_by_label("Next step").is_disabled()
    trace.get_by_label("Previous step").click()
    assert trace.locator(".dot.later").count() == 1


def test_a_run_that_never_starts(show, report):
    trace_of(report, "one_holder")["steps"] = []
    assert "0 steps" in follow_link(show(report), "one_holder").inner_text()


def test_a_run_that_idles_repeats_no_step_and_says_who_waits_for_what(show, starved_report):
    trace = follow_link(show(starved_report), "node_eventually_enters")
    assert "idles forever" in trace.locator(".ending").inner_text()
    assert trace.locator(".repeats").count() == 0
    assert trace.get_by_label("Next step").is_disabled()
    assert trace.locator(".sentence").inner_text() == "A wanted node is later held."
    assert trace.locator(".waiting").inner_text() == (
        "Node 0 waits forever for the goal of node_eventually_enters(i=0)."
    )
    assert trace.locator(".lanes .waits").all_text_contents() == ["Node 0"]


def test_each_link_opens_its_own_card_though_the_steps_are_the_same(show, starved_report):
    names = ["request_eventually_enters", "node_eventually_enters"]
    first, second = (trace_of(starved_report, name) for name in names)
    assert first["steps"] == second["steps"]
    second["waiting"] = first["waiting"]
    starved_report["findings"].append({"verdict": "fail", "message": "alike", "trace": dict(first)})
    page = show(starved_report)
    assert [follow_link(page, it).locator("strong").inner_text() for it in names] == names
    opened = []
    for link in page.locator("#findings").get_by_role("link").all():
        link.click()
        opened.append(page.locator(".trace[open]:target strong").inner_text())
    assert opened == [*names, "alike"]


def test_arrow_keys_work_after_the_link_the_buttons_and_the_slider(show, report):
    page = show(report)
    trace = follow_link(page, "last_is_served")

    def step_after(*keys):
        for key in keys:
            page.keyboard.press(key)
        return int(trace.locator("[aria-current=true] .index").inner_text())

    assert trace.locator(".repeats .index").all_inner_texts() == ["2", "3", "4", "5"]
    assert step_after("ArrowRight") == 2
    trace.get_by_label("Previous step").click()
    assert step_after("ArrowDown", "ArrowDown") == 3
    for _ in range(3):
        trace.get_by_label("Previous step").click()
    assert step_after("ArrowRight") == 1
    trace.get_by_label("Step", exact=True).focus()
    assert step_after("ArrowRight") == 2
    assert follow_link(page, "last_is_served") and step_after("ArrowLeft") == 1


def test_a_reply_is_an_arrow_back_to_the_node_that_asked(show, starved_report):
    trace = follow_link(show(starved_report), "node_eventually_enters")
    arrows = [
        [float(arrow.get_attribute(end).removesuffix("%")) for end in ("x1", "x2")]
        for arrow in trace.locator(".arrow").all()
    ]
    assert (arrows, trace.locator(".tie").count()) == ([[25, 75], [75, 25]], 0)


def test_the_page_leads_with_each_specs_summary(show, upstream_report):
    page = show(upstream_report)
    card = page.locator(".summary", has_text="relay")
    assert card.bounding_box()["y"] < page.locator("#findings").bounding_box()["y"]
    labels, texts = (card.locator(tag).all_inner_texts() for tag in ("dt", "dd"))
    entries = [(label, it.splitlines()[0].strip()) for label, it in zip(labels, texts, strict=True)]
    assert ("proof broken", "in Lean: one_holder") in entries
    assert ("checked", "4 claims on nodes=3") in entries
    assert ("sampled", "1 claim on nodes=9, which was not searched") in entries
    assert "50 random runs" in page.locator(".samples").inner_text()


def test_a_broken_proof_and_a_checked_upstream(show, upstream_report):
    page = show(upstream_report)
    broken = claim_row(page, "one_holder").locator("td").nth(1).inner_text()
    assert all(it in broken for it in ("proof broken", "no goals", "Relay/Safety.lean:7"))
    assert page.locator("#findings pre").inner_text() == "⊢ False"
    assert page.locator("#upstream .badge").inner_text() == "pass"
    assert claim_row(page, "never_lost").locator(".badge").last.inner_text() == "proved"
    hashes = page.locator("#hashes")
    assert hashes.locator("tr", has_text="Other.Relay").locator(".badge").inner_text() == "checked"
    assert "88 Lean declarations" in hashes.inner_text()


def with_changed_files(report):
    report["stages"]["hashes"] = "fail"
    report["findings"] += (
        {"verdict": "fail", "stage": "hashes", "file": file, "message": message}
        for file, message in [("specs/relay.py", "changed"), ("specs/tla/Relay.tla", "missing")]
    )
    return report


def test_the_hashes_section_marks_the_files_that_differ(show, report):
    hashes = show(with_changed_files(report)).locator("#hashes")
    marked = hashes.locator("tr", has=hashes.page.locator(".badge.fail")).all_inner_texts()
    assert [it.split() for it in marked] == [
        ["specs/relay.py", "fail", "changed", report["sources"]["specs/relay.py"]],
        ["specs/tla/Relay.tla", "fail", "missing"],
    ]
    assert "specs/dial.py" in hashes.locator("details").text_content()


OFF_SCREEN = """() => {
    document.querySelectorAll("details").forEach((it) => (it.open = true));
    const isCut = (it) => it.getBoundingClientRect().right > innerWidth
        || (it.clientWidth && it.scrollWidth > it.clientWidth + 1);
    const parts = "html, .scroll, .sequence, .badge, .hash, .label, .changes, .state";
    return [...document.querySelectorAll(parts)].filter(isCut).map((it) => it.className);
}"""


@pytest.mark.parametrize("width", [360, 390])
def test_nothing_is_off_a_phones_screen(show, upstream_report, starved_report, width):
    upstream_report["specs"] += starved_report["specs"]
    page = show(with_changed_files(upstream_report), viewport={"width": width, "height": 800})
    assert page.evaluate(OFF_SCREEN) == []
    heights = [it.bounding_box()["height"] for it in page.locator("nav a").all()]
    assert max(heights) < 25
    trace = follow_link(page, "node_eventually_enters")
    assert trace.locator(".label").last.bounding_box()["width"] > width / 3
    assert_dots_are_on_their_rows(trace)


def test_text_stays_text(show, hostile_report):
    page = show(hostile_report)
    assert page.title() == "xval: fail"
    assert page.locator("img, b, i").count() == 0
    assert page.locator(".claims th p").first.text_content().endswith(printable(HOSTILE))
    assert page.locator(".trace").count() == page.locator(".stepper:not([hidden])").count() == 6
    assert "</script><b>bold</b>" in page.locator(".state").first.inner_text()


def test_light_and_dark(show, full_report):
    page = show(full_report, color_scheme="dark")

    def is_dark():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return int(colour.removeprefix("rgb(").split(",")[0]) < 128

    assert is_dark()
    page.get_by_role("button", name="Light / dark").click()
    assert not is_dark()


def test_a_trace_can_be_read_without_scripts(show, report):
    trace = show(report, java_script_enabled=False).locator(".trace").first
    assert "position = 3" in trace.inner_text()
    assert not trace.locator(".stepper").is_visible()
