"""report.html in headless Chromium. Every test also fails on a console error, a dialog or a request."""

import shutil
import subprocess
import sys

import pytest
from report_folders import IMAGE, SCRIPT, awkward_results, mixed_results, result, write_run, wrong_values

from conformance.reports import diff, html
from conformance.reports.build import write_reports
from conformance.results.changes import Comparison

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
    page.close()
    assert trouble == []


def report(path, results, **options):
    write_reports(write_run(path, results, **options))
    return (path / "report.html").as_uri()


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return report(tmp_path_factory.mktemp("mixed"), mixed_results(), baseline="base.yaml")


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
    cell = page.get_by_role("button", name="paddle.sum, float16: 1 new failures, 1 not judged")
    expect(cell).to_have_text("✕ 1")
    cell.click()
    expect_listed(page, 1, 2)
    page.get_by_role("button", name="paddle.sum, gradient").click()
    expect_listed(page, 0, 5)
    assert page.url.endswith("#api=paddle.sum&aspect=gradient")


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
    for key in ["Tab"] * 6 + ["Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#groups")).to_contain_text("frame 0")
    for key in ["Enter", "Tab", "ArrowDown", "ArrowRight", "Enter"]:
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


def test_the_diff_page_opens_a_change(page, tmp_path):
    old = write_run(tmp_path / "old", [result(6)])
    new = write_run(tmp_path / "new", mixed_results())
    (tmp_path / "diff.html").write_text(diff.html(Comparison(old, new)), encoding="utf-8")
    page.goto((tmp_path / "diff.html").as_uri())
    page.get_by_text("pass → mismatch (value)").click()
    expect(page.get_by_text(IMAGE)).to_be_visible()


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
