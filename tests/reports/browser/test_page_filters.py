"""The filters and the search of report.html, and the view that its URL keeps."""

import re

import msgspec
import pytest
from browser_kit import expect, expect_listed, report
from report_folders import crash, write_run, wrong_values

from conformance.model.records import Finding
from conformance.reports.build import write_reports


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


@pytest.mark.parametrize("word", ["0-size", "empty"])
def test_a_search_finds_the_cases_with_empty_tensors(page, mixed, word):
    page.goto(mixed)
    page.get_by_role("searchbox").fill(word)
    expect_listed(page, 1, 1)
    expect(page.locator("#cases .entry")).to_contain_text("Tensor([6]")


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
