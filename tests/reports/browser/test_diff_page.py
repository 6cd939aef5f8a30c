"""diff.html."""

import re

from browser_kit import expect
from report_folders import IMAGE, awkward_results, crash, mixed_results, result, write_run

from conformance.reports import diff
from conformance.results.changes import Comparison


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
