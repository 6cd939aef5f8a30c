"""One tab of headless Chromium for all the tests. Each also fails on a console error, a dialog or a request."""

import shutil

import pytest
from report_folders import mixed_results, write_run

from conformance.reports.build import write_reports

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
WINDOW = {"width": 1280, "height": 720}


@pytest.fixture(scope="session")
def context():
    if not CHROMIUM:
        pytest.skip("no browser: install Chromium (on Debian, apt install chromium)")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=CHROMIUM)
        yield browser.new_context(permissions=["clipboard-read", "clipboard-write"])
        browser.close()


@pytest.fixture(scope="session")
def tab(context):
    """A new tab for each test would start a new process."""
    tab = context.new_page()
    trouble = []
    tab.on("console", lambda message: trouble.append(message.text))
    tab.on("pageerror", lambda error: trouble.append(str(error)))
    tab.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
    tab.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
    return tab, trouble


@pytest.fixture
def page(tab):
    page, trouble = tab
    trouble.clear()
    yield page
    page.evaluate("location.protocol === 'file:' && (localStorage.clear(), sessionStorage.clear())")
    page.goto("about:blank")  # or the next test's address may differ only after the #, and load nothing
    page.set_viewport_size(WINDOW)
    page.emulate_media(color_scheme="light")
    assert trouble == []


@pytest.fixture(scope="session")
def mixed(tmp_path_factory):
    folder = write_run(tmp_path_factory.mktemp("mixed"), mixed_results(), baseline="base.yaml")
    write_reports(folder)
    return folder.html_file.as_uri()
