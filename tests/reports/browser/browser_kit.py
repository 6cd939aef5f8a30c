"""What the tests of the pages share."""

import pytest
from report_folders import write_run

from conformance.reports.build import write_reports

playwright = pytest.importorskip("playwright.sync_api", reason="Playwright is not installed (it is in the dev extra)")
expect = playwright.expect


def report(path, results, **options):
    write_reports(write_run(path, results, **options))
    return (path / "report.html").as_uri()


def expect_listed(page, groups, cases):
    expect(page.locator("#groups .entry")).to_have_count(groups)
    expect(page.locator("#cases .entry")).to_have_count(cases)
