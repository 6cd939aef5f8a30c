"""report.html and diff.html in headless Chromium. Every test also fails on a console error, a dialog or a request."""

import random
import re
import shutil
import subprocess
import sys

import msgspec
import pytest
from report_folders import IMAGE, SCRIPT, awkward_results, crash, mixed_results, result, write_run, wrong_values

from conformance.model.dtypes import ITEM_SIZE
from conformance.model.records import ASPECTS, SEVERITIES, Finding
from conformance.reports import diff, html
from conformance.reports.build import write_reports
from conformance.results.changes import Comparison
from conformance.results.folder import RunFolder
from conformance.results.gate import Gatekeeper
from conformance.session.merging import rebuild

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed (it is in the dev extra)")
expect = playwright.expect
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no browser: install Chromium (on Debian, apt install chromium)")


@pytest.fixture(scope="module")
def context():
    with playwright.sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        yield browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        browser.close()


@pytest.fixture
def page(context):
    page = context.new_page()
    trouble = []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
    yield page
    page.evaluate("location.protocol === 'file:' && localStorage.clear()")
    page.close()
    assert trouble == []


def report(path, results, **options):
    write_reports(write_run(path, results, **options))
    return (path / "report.html").as_uri()


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return report(tmp_path_factory.mktemp("mixed"), mixed_results(), baseline="base.yaml")


def varied_results():
    choose = random.Random(0)
    for n in range(150):
        fields = dict(
            api=choose.choice(["paddle.sum", "paddle.mean"]),
            dtype=choose.choice(["float16", "float32"]),
            aspects=[aspect for aspect in ("0-size", "gradient") if choose.random() < 0.5],
        )
        if choose.random() < 0.6:
            fields.update(standing=choose.choice(["new", "known"]), severity=choose.choice(SEVERITIES))
            yield choose.choice([wrong_values, wrong_values, crash])(n, **fields)
        else:
            yield result(n, choose.choice(["pass", "pass", "rejected", "unsupported"]), **fields)


@pytest.fixture(scope="module")
def varied(tmp_path_factory):
    return report(tmp_path_factory.mktemp("varied"), varied_results(), baseline="base.yaml")


def expect_listed(page, groups, cases):
    expect(page.locator("#groups .entry")).to_have_count(groups)
    expect(page.locator("#cases .entry")).to_have_count(cases)


def test_the_first_screen_answers_a_reviewer(page, mixed):
    page.goto(mixed)
    for words in ["does not hold", "3 new against the baseline", "no float16 kernel", "FLAGS_use_stride", "7 (input"]:
        expect(page.locator("header").get_by_text(words).first).to_be_in_viewport()
    expect(page.locator("#left-out")).to_have_count(0)


def test_severity_orders_the_page_and_an_entry_says_what_was_compared(page, tmp_path):
    results = [
        wrong_values(1, api="paddle.a", severity="minor", standing="tolerated"),
        wrong_values(2, api="paddle.b", severity="major"),
        wrong_values(3, api="paddle.c", severity="critical", compared={"backward": (4, 6)}),
    ]
    page.goto(report(tmp_path, results))
    for entries in ("#groups", "#cases"):
        expect(page.locator(f"{entries} .badge")).to_contain_text(["critical", "major", "minor"])
    page.locator("#groups summary").first.click()
    expect(page.get_by_text("backward 4 of 6 elements")).to_be_visible()
    page.get_by_role("link", name="1 milder than").click()
    expect_listed(page, 1, 1)


def test_filters_and_search_are_kept_in_the_url(page, mixed):
    page.goto(mixed)
    expect_listed(page, 3, 14)
    page.get_by_role("link", name="new against the baseline").click()
    expect_listed(page, 2, 3)
    page.get_by_role("searchbox").fill("SEGMENTATION prod")
    expect_listed(page, 1, 1)
    page.reload()
    expect_listed(page, 1, 1)
    expect(page.get_by_role("searchbox")).to_have_value("SEGMENTATION prod")
    page.go_back()
    expect_listed(page, 2, 3)
    page.get_by_role("button", name="Clear filters").click()
    page.get_by_label("Verdict").select_option("unjudged")
    expect_listed(page, 0, 2)


def test_a_cell_of_the_grid_filters(page, mixed):
    page.goto(mixed)
    cell = page.get_by_role("button", name="paddle.sum, float16: 1 new against the baseline")
    expect(cell).to_have_text("✕ 1")
    cell.click()
    expect_listed(page, 1, 1)
    cell.click()
    expect_listed(page, 3, 14)
    page.get_by_role("button", name="paddle.sum, 0-size").click()
    assert page.url.endswith("#outcome=new&api=paddle.sum&aspect=0-size")


# Clicks each control that shows a count, and gives that count beside the size of the list that follows.
CLICK_EACH = """async (selector) => {
  const pairs = [];
  for (let index = 0; index < document.querySelectorAll(selector).length; index++) {
    const control = document.querySelectorAll(selector)[index];
    const said = control.textContent.match(/(\\d+)( cases?)?$|^\\d+/)[0];
    control.click();
    pairs.push([parseInt(said), parseInt(document.getElementById("cases-count").textContent)]);
    await new Promise((done) => (addEventListener("popstate", done, { once: true }), history.back()));
  }
  return pairs;
}"""


@pytest.mark.parametrize("filters", ["", "show=mismatch", "aspect=gradient&severity=major", "q=differ&dtype=float16"])
def test_every_cell_lists_as_many_cases_as_it_says(page, varied, filters):
    page.goto(f"{varied}#{filters}")
    said, listed = zip(*page.evaluate(CLICK_EACH, "#grid tbody button"))
    assert len(said) >= 8
    assert said == listed


def test_the_cells_follow_the_verdict_filter(page, varied):
    page.goto(varied)
    page.get_by_label("Verdict").select_option("pass")
    passes = sum(each.verdict == "pass" and each.api == "paddle.sum" for each in varied_results())
    expect(page.get_by_role("button", name=f"paddle.sum {passes} cases")).to_be_visible()
    expect(page.locator("#grid td .bad")).to_have_count(0)


def test_a_search_and_open_entries_survive_a_reload_going_back_and_a_link(page, context, mixed):
    def expect_the_view(tab):
        expect(tab.get_by_role("searchbox")).to_have_value("differ")
        expect(tab.locator("#groups .entry[open] .body")).to_have_count(2)
        expect(tab.locator("#cases .entry[open] .body")).to_have_count(1)
        expect_listed(tab, 2, 3)

    page.goto(mixed)
    page.locator("#groups summary", has_text="paddle.sum").click()
    expect(page).to_have_url(re.compile("open=group"))
    page.get_by_role("searchbox").press_sequentially("differ")
    page.locator("#groups summary", has_text="paddle.var").click()
    page.locator("#cases summary").first.click()
    expect(page).to_have_url(re.compile("(&open=.*){3}"))
    link = page.url
    page.reload()
    expect_the_view(page)
    page.get_by_role("button", name="List its 2 cases").click()
    expect_listed(page, 1, 2)
    page.go_back()
    expect_the_view(page)
    with context.new_page() as other:
        other.goto(link)
        expect_the_view(other)


def new_beside_known(path):
    known = dict(standing="known", known_because="an old story")
    results = [wrong_values(1), wrong_values(2, **known), wrong_values(3, api="paddle.var", **known)]
    return report(path, results, baseline="base.yaml")


def test_a_new_failure_does_not_borrow_the_reason_of_a_known_one(page, tmp_path):
    page.goto(new_beside_known(tmp_path))
    for entries in ("#groups", "#cases"):
        entry = page.locator(f"{entries} .entry").first
        entry.locator("summary").click()
        expect(entry.locator(".body")).to_contain_text("case-1")
        expect(entry).not_to_contain_text("an old story")
    expect(page.locator("#groups .size").first).to_have_text("2 cases: 1 new, 1 known")


def test_the_filter_for_known_failures_shows_known_ones_alone(page, tmp_path):
    page.goto(new_beside_known(tmp_path))
    page.get_by_label("Verdict").select_option("known")
    expect(page.locator("#groups .size")).to_have_text(["1 case: known", "1 of 2 cases: known"])
    expect(page.locator("#explorer .entry.bad")).to_have_count(0)
    shared = page.locator("#groups .entry").last
    shared.locator("summary").click()
    expect(shared.locator(".body")).to_contain_text("case-2")
    expect(shared.locator(".body")).to_contain_text("an old story")


@pytest.mark.parametrize(("baseline", "strict"), [(True, False), (True, True), (False, True), (False, False)])
def test_the_tiles_add_up_and_agree_with_the_banner_and_the_list(page, tmp_path, baseline, strict):
    """The standings are those of the real gate, with a baseline that another run wrote."""
    file = tmp_path / "base.yaml"
    earlier = [wrong_values(1), wrong_values(2), wrong_values(3), result(4, "unsupported"), result(5, "rejected")]
    rebuild([write_run(tmp_path / "old", earlier)], RunFolder(tmp_path / "update"), Gatekeeper(file, update=True))
    now = [wrong_values(1), crash(2), result(3), result(4, "unsupported"), result(5, "rejected")]
    now += [wrong_values(6), result(7, "rejected"), result(8, "unsupported"), result(9)]
    gate = Gatekeeper(file if baseline else None, strict)
    rebuild([write_run(tmp_path / "new", now)], RunFolder(tmp_path / "out"), gate)
    page.goto((tmp_path / "out" / "report.html").as_uri())
    said, listed = zip(*page.evaluate(CLICK_EACH, ".tile"))
    assert said == listed
    assert sum(said) == len(now)
    expect(page.locator(".banner p")).to_contain_text(f"{said[0]} cases are")
    said, listed = zip(*page.evaluate(CLICK_EACH, ".verdicts a"))
    assert said == listed
    if baseline:
        expect(page.locator(".banner p")).to_contain_text("or worse than it says")
        expect(page.locator("header")).to_contain_text("1 of these: rejected, since with a baseline")
        expect(page.locator(".tile", has_text="fixed")).to_have_class("tile bad" if strict else "tile good")
    elif strict:
        expect(page.locator("header")).to_contain_text("2 of these: unsupported, since --strict")


def test_an_update_of_the_baseline_raises_no_alarm(page, tmp_path):
    gate = Gatekeeper(tmp_path / "base.yaml", update=True)
    rebuild([write_run(tmp_path / "run", [wrong_values(1), crash(2), result(3)])], RunFolder(tmp_path / "out"), gate)
    page.goto((tmp_path / "out" / "report.html").as_uri())
    expect(page.get_by_role("link", name="2 added to the baseline")).to_be_visible()
    expect_listed(page, 2, 3)
    expect(page.locator(".bad")).to_have_count(0)


# Whether the element's middle is in the window, with nothing drawn over it.
IS_UNCOVERED = """(node) => {
  const box = node.getBoundingClientRect();
  return node.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}"""


@pytest.mark.parametrize("width", [1280, 800])
def test_the_grids_headings_stay_and_nothing_is_covered(page, tmp_path, width):
    dtypes = list(ITEM_SIZE)[:12]
    results = [
        wrong_values((n, dtype), api=f"paddle.op{n:02}", dtype=dtype, aspects=list(ASPECTS))
        for n in range(60)
        for dtype in dtypes
    ]
    page.set_viewport_size({"width": width, "height": 700})
    page.goto(report(tmp_path, results))
    page.locator("#grid .more").click()
    page.locator("#coverage").evaluate("(node) => node.scrollIntoView()")
    page.locator("#grid .scroll").evaluate("(node) => node.scrollTo(9999, 9999)")
    assert page.locator("#grid .scroll").evaluate("(node) => node.scrollTop") > 500
    assert page.locator("#grid thead button").last.evaluate(IS_UNCOVERED)
    assert page.locator("#grid tbody th").last.evaluate(IS_UNCOVERED)
    page.locator("#grid td button").last.click()
    page.locator("#groups summary").click()
    page.get_by_role("button", name="List its").click()
    assert page.locator("#cases summary").first.evaluate(IS_UNCOVERED)
    page.reload()
    assert page.locator("#cases-title").evaluate(IS_UNCOVERED)
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    if width == 800:
        page.locator("#groups").evaluate("(node) => node.scrollIntoView()")
        assert page.locator("#groups summary").first.evaluate(IS_UNCOVERED)
        expect(page.locator("#filters")).not_to_be_in_viewport()


@pytest.mark.parametrize("word", ["0-size", "empty"])
def test_a_search_finds_the_cases_with_empty_tensors(page, mixed, word):
    page.goto(mixed)
    page.get_by_role("searchbox").fill(word)
    expect_listed(page, 1, 1)
    expect(page.locator("#cases .entry")).to_contain_text("Tensor([6]")


def test_the_theme_and_the_focus_are_kept(page, mixed):
    page.goto(mixed)
    page.get_by_role("button", name="Dark theme").click()
    page.locator("#groups summary", has_text="paddle.sum").press("Enter")
    expect(page).to_have_url(re.compile("open=group"))
    page.reload()
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 21, 26)")
    expect(page.locator("#groups summary", has_text="paddle.sum")).to_be_focused()
    page.get_by_role("button", name="List its 2 cases").press("Enter")
    expect(page.locator("#cases-title")).to_be_focused()
    page.go_back()
    expect(page.get_by_role("button", name="List its 2 cases")).to_be_focused()
    page.go_forward()
    page.get_by_role("button", name="Remove the filter").press("Enter")
    expect(page.get_by_label("Verdict")).to_be_focused()


def test_a_cause_spans_apis_and_can_be_searched(page, tmp_path):
    results = [wrong_values(1, cause="c1"), wrong_values(2, cause="c1", api="paddle.Tensor.sum"), crash(3)]
    folder = write_run(tmp_path, results)
    first, _, other = folder.groups()
    results[1].group = first.id
    folder.journal_file.write_bytes(msgspec.json.Encoder().encode_lines(results))
    first.apis, first.count = ["paddle.sum", "paddle.Tensor.sum"], 2
    first.signature, first.novelty = "a conjugate is missing", "known: lost-conjugate"
    folder.write_groups([first, other])
    write_reports(folder)
    page.goto((tmp_path / "report.html").as_uri() + "#q=lost-conjugate")
    expect_listed(page, 1, 2)
    expect(page.locator("#groups summary")).to_contain_text(re.compile("and 1 other API.*a conjugate is missing"))
    page.get_by_label("API", exact=True).select_option("paddle.Tensor.sum")
    expect(page.locator("#groups summary")).to_contain_text("paddle.Tensor.sum(Tensor([2]")
    expect(page.locator("#groups .size")).to_have_text("1 of 2 cases")


def test_later_phases_are_shown_and_filtered(page, tmp_path):
    late = [Finding("value", "backward", "off"), Finding("value", "second-order", "a silent zero")]
    inferred = [Finding("shape", "inferred", "[2, -1], expected [2, 3]")]
    results = [wrong_values(1, findings=late), wrong_values(2, api="paddle.a", findings=inferred), crash(3)]
    page.goto(report(tmp_path, results))
    page.get_by_label("Phase").select_option("second-order")
    expect(page.locator("#cases .badge")).to_have_text(["✕ mismatch (value, backward, second-order)"])
    page.get_by_label("Phase").select_option("inferred")
    page.locator("#groups summary").click()
    expect(page.get_by_role("heading", name="Wrong shape (inferred)")).to_be_visible()


def test_a_case_of_several_steps_shows_the_first_that_fails(page, tmp_path):
    call = 'base = Tensor([2],"float32"); view = paddle.t(base, name="a; b"); view.add_(base); testing paddle.t'
    finding = Finding("aliasing", "forward", "base is stale", step=3)
    page.goto(report(tmp_path, [wrong_values(1, call=call, findings=[finding])]))
    page.locator("#cases summary").click()
    expect(page.get_by_role("heading", name="Wrong sharing of memory (step 3, forward)")).to_be_visible()
    steps = page.get_by_role("list", name="Steps").get_by_role("listitem")
    expect(steps).to_contain_text(["base =", "a; b", "view.add_(base) ← it first fails here"])
    expect(steps).to_have_count(3)


def test_a_failure_shows_its_evidence_and_copies_its_script(page, mixed):
    page.goto(mixed)
    group = page.locator("#groups .entry", has_text="paddle.sum").first
    group.locator("summary").click()
    expect(group).to_contain_text(IMAGE)
    expect(group).to_contain_text("cases/reduce.yaml:12")
    expect(group.locator("th[scope=col]")).to_contain_text(["paddle (target)", "torch (oracle)", "NumPy"])
    expect(group.get_by_role("row").nth(1).locator("td")).to_contain_text(["[1, 2]", "nan", "0.25", "0.26"])
    expect(group.get_by_role("img", name="2 of 6 cells hold errors").locator("text")).to_have_text(["6", "✕"])
    page.reload()
    group.get_by_role("button", name="Copy the script").click()
    expect(group.get_by_text("Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()") == SCRIPT
    group.get_by_role("button", name="List its 2 cases").click()
    expect_listed(page, 1, 2)


def test_the_keyboard_is_enough(page, mixed):
    page.goto(mixed)
    page.keyboard.press("/")
    page.keyboard.type("prod")
    expect_listed(page, 1, 1)
    for key in ["Tab"] * 7 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#groups")).to_contain_text("frame 0")
    for key in ["Enter", "Tab", "ArrowDown", "Enter"]:
        page.keyboard.press(key)
    assert "api=paddle.prod&dtype=float32" in page.url
    expect(page.get_by_role("button", name="paddle.prod, float32")).to_be_focused()


def test_text_stays_text_and_fits_a_phone(page, tmp_path):
    results = [*awkward_results(), result(7, ref="javascript:alert(1)"), result(8, ref="https://example.org/1")]
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(report(tmp_path, results, baseline=IMAGE) + "#api=" + IMAGE)
    page.get_by_role("button", name="Clear filters").click()
    page.evaluate("document.querySelectorAll('details').forEach((node) => (node.open = true))")
    expect(page.locator("#cases .body")).to_have_count(8)
    expect(page.locator("#groups")).to_contain_text(IMAGE + r" </script><!--<script> <!--data--> ]]> &amp; \x00\x07")
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("a:not([href^='#'])")).to_have_text(["https://example.org/1"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_the_theme_follows_the_system_and_can_be_switched(page, mixed):
    page.emulate_media(color_scheme="dark")
    page.goto(mixed)
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 21, 26)")
    page.get_by_role("button", name="Light theme").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 247, 249)")


def test_a_big_run_says_what_is_not_listed(page, tmp_path, monkeypatch):
    monkeypatch.setattr(html, "DATA_BUDGET", 20_000)
    page.goto(report(tmp_path, map(result, range(1000))))
    expect(page.locator("#left-out")).to_be_visible()
    expect(page.locator("#cases-count")).to_contain_text("listed of 1,000")
    expect(page.get_by_role("button", name="paddle.sum, all")).to_have_text("✓ 1,000")
    expect_listed(page, 0, 30)
    page.get_by_role("button", name="Show more").click()
    assert page.locator("#cases .entry").count() > 30


def diff_page(path, old, new):
    comparison = Comparison(write_run(path / "old", old), write_run(path / "new", new))
    (path / "diff.html").write_text(diff.html(comparison), encoding="utf-8")
    return (path / "diff.html").as_uri()


def test_the_diff_page_has_search_filters_and_links(page, tmp_path):
    old = [result(6), result(7, dtype="float16"), result(8, api="paddle.prod"), crash(10, api="paddle.std")]
    page.goto(diff_page(tmp_path, old, mixed_results()))
    shown = page.locator(".entry:visible")
    page.get_by_role("link", name="1 fixed").click()
    expect(shown).to_contain_text(["paddle.std"])
    expect(shown).to_have_count(1)
    page.get_by_role("button", name="Clear filters").click()
    page.get_by_label("API").select_option("paddle.prod")
    expect(shown).to_have_count(1)
    expect(page.locator("h2:visible")).to_have_text("New failures 1 of 4 cases")
    page.go_back()
    page.get_by_role("searchbox").fill("paddle.sum onerror")
    expect(shown.locator(".size")).to_have_text("1 of 2 cases")
    shown.locator("summary").click()
    expect(page).to_have_url(re.compile("open="))
    page.reload()
    expect(page.get_by_text(IMAGE)).to_be_visible()
    expect(page.locator("li[data-api]:visible")).to_have_count(1)
    shown.get_by_role("link", name="paddle.sum").click()
    expect(page.get_by_label("API")).to_have_value("paddle.sum")
    page.get_by_role("searchbox").fill("no such words")
    expect(page.get_by_text("No listed change matches")).to_be_visible()


def test_the_diff_page_keeps_text_as_text(page, tmp_path):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(diff_page(tmp_path, [result(1)], awkward_results()))
    page.get_by_role("searchbox").fill("onerror")
    expect(page.locator(".entry:visible").first).to_contain_text(IMAGE)
    expect(page.locator("img")).to_have_count(0)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_a_real_run_leads_from_a_search_to_its_script(page, tmp_path):
    (tmp_path / "cases.yaml").write_text(
        f"- name: {IMAGE}\n"
        "  api: paddle.sum\n"
        "  args: [{values: [1.0, 2.0]}]\n"
        "  expect: {values: 4.0}\n"
        "- {api: paddle.mean, args: [{shape: [2, 3]}]}\n"
    )
    command = [sys.executable, "-m", "conformance", "run", "cases.yaml", "--target", "reference", "--jobs", "1"]
    done = subprocess.run([*command, "--out", "run"], cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 1, done.stdout + done.stderr
    page.goto((tmp_path / "run" / "report.html").as_uri())
    expect_listed(page, 1, 2)
    page.get_by_label("Verdict").select_option("mismatch")
    page.get_by_role("searchbox").fill("onerror")
    expect_listed(page, 1, 1)
    case = page.locator("#cases .entry")
    case.locator("summary").click()
    expect(case.locator(".body")).to_contain_text(IMAGE)
    expect(case.locator(".body")).to_contain_text("cases.yaml:1")
    case.get_by_role("button", name="Copy the script").click()
    expect(case.get_by_text("Copied")).to_be_visible()
    (script,) = (tmp_path / "run" / "repro").iterdir()
    assert page.evaluate("navigator.clipboard.readText()") == script.read_text("utf-8")
