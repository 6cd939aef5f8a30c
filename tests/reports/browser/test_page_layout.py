"""report.html on small screens, in both themes, by keyboard, and with awkward text."""

import re

import pytest
from browser_kit import expect, expect_listed, report
from report_folders import IMAGE, awkward_results, result, wrong_values

from conformance.model.dtypes import ITEM_SIZE
from conformance.model.records import ASPECTS

# Whether the element's middle is in the window, with nothing drawn over it.
IS_UNCOVERED = """(node) => {
  const box = node.getBoundingClientRect();
  return node.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
}"""


def test_the_first_screen_answers_a_reviewer(page, mixed):
    page.goto(mixed)
    for words in ["does not hold", "3 new against the baseline", "no float16 kernel", "FLAGS_use_stride", "7 (input"]:
        expect(page.locator("header").get_by_text(words).first).to_be_in_viewport()
    expect(page.locator("#left-out")).to_have_count(0)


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


def test_the_theme_follows_the_system_and_can_be_switched(page, mixed):
    page.emulate_media(color_scheme="dark")
    page.goto(mixed)
    expect(page.locator("body")).to_have_css("background-color", "rgb(17, 21, 26)")
    page.get_by_role("button", name="Light theme").click()
    expect(page.locator("body")).to_have_css("background-color", "rgb(246, 247, 249)")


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
