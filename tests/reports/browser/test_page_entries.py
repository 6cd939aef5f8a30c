"""What an opened entry of report.html shows."""

import os

from browser_kit import expect, expect_listed, report
from report_folders import IMAGE, SCRIPT, wrong_values
from warm_command import run_command

from conformance.model.records import Finding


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


def test_a_real_run_leads_from_a_search_to_its_script(page, tmp_path):
    (tmp_path / "cases.yaml").write_text(
        f"- name: {IMAGE}\n"
        "  api: paddle.sum\n"
        "  args: [{values: [1.0, 2.0]}]\n"
        "  expect: {values: 4.0}\n"
        "- {api: paddle.mean, args: [{shape: [2, 3]}]}\n"
    )
    options = ("--target=reference", "--oracle=numpy", "--jobs=1", "--out=run")
    done = run_command(tmp_path, ["run", "cases.yaml", *options], os.environ)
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
