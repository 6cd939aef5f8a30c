"""Every count in report.html agrees with the list behind it, and with the gate."""

import random

import pytest
from browser_kit import expect, expect_listed, report
from report_folders import crash, result, write_run, wrong_values

from conformance.model.records import SEVERITIES
from conformance.reports import html
from conformance.results.folder import RunFolder
from conformance.results.gate import Gatekeeper
from conformance.session.merging import rebuild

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


def test_a_big_run_says_what_is_not_listed(page, tmp_path, monkeypatch):
    monkeypatch.setattr(html, "DATA_BUDGET", 20_000)
    page.goto(report(tmp_path, map(result, range(1000))))
    expect(page.locator("#left-out")).to_be_visible()
    expect(page.locator("#cases-count")).to_contain_text("listed of 1,000")
    expect(page.get_by_role("button", name="paddle.sum, all")).to_have_text("✓ 1,000")
    expect_listed(page, 0, 30)
    page.get_by_role("button", name="Show more").click()
    assert page.locator("#cases .entry").count() > 30
