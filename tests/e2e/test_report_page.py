"""report.html, opened from a folder in a real browser."""

import json
import os
import random
import shutil
import subprocess

import png
import pytest
from selenium.webdriver import ActionChains, Keys

from mock_worker import create_mock_suite
from browser import Browser
from support import BINARY, get_statuses, make_environment, write_png

pytestmark = pytest.mark.unsanitized  # the page is the same in every build

MARKUP = "<img src=x onerror=alert(1)>&amp;'\"$(touch hit)`*<!--"
COLOUR_AT = """const canvas = document.querySelector('.pane canvas');
    const copy = new OffscreenCanvas(1, 1).getContext('2d');
    copy.drawImage(canvas, -(canvas.width >> 1) - arguments[0], -(canvas.height >> 1) - 20);
    return [...copy.getImageData(0, 0, 1, 1).data];"""


@pytest.fixture(scope="module")
def chromium():
    browser = Browser()
    yield browser
    browser.driver.quit()


@pytest.fixture
def page(chromium):
    yield chromium
    assert chromium.get_console_messages() == []


def values(page):
    """The rows of the pixel table, by their first cell."""
    page.find_element("#values table")
    return {row[0]: row[1:] for row in page.run_script(
        "return [...document.querySelectorAll('#values tr')]"
        ".map((row) => [...row.children].map((cell) => cell.textContent))")}


def run_offered_command(project, page):
    path = f"{BINARY.parent}:{os.environ['PATH']}"
    subprocess.run(["bash", "-c", page.get_texts("#command")[0]], cwd=project.root, check=True,
                   env=make_environment({"PATH": path}), capture_output=True)
    assert not (project.root / "hit").exists()


def test_filters_and_the_approve_command_of_a_moved_artifact(project, page):
    create_mock_suite(project, {"ok": "pass", "a*": "wrong", "ab": "wrong", MARKUP: "wrong",
                                "boom": "crash"})
    project.run("check", status=1)
    page.open(shutil.move(project.out, project.root.parent / "it's #1 100%"))
    assert page.get_texts(".card .opener") == ["t/boom", "t/a*", "t/ab", f"t/{MARKUP}"]
    assert page.get_texts("#rest .name") == ["t/ok"]
    crash = page.get_texts(".card")[0]
    assert "SIGKILL" in crash and '<script>alert(1)</script> ]]> "quoted" \\x1b[31m \ufffd' in crash
    page.wait_until(lambda: page.run_script(
        "return document.querySelector('.card img').naturalWidth") == 16)

    page.find_element("#filters [value=crash]").click()
    assert page.get_texts(".opener") == ["t/boom"] and page.get_texts(".tick") == []
    page.find_element("#filters [value=crash]").click()
    page.press_keys("/", "T/A pixels")
    assert page.get_texts(".opener") == ["t/a*", "t/ab"]
    page.press_keys(Keys.ENTER, "x")
    assert page.find_element(".tick").is_selected()
    page.find_element("#search").send_keys(Keys.CONTROL, "a", Keys.NULL, "onerror")
    page.find_element(".tick").click()
    run_offered_command(project, page)
    assert get_statuses(project.check(status=1)) == {
        "t/ok": "pass", "t/a*": "pass", "t/ab": "fail", f"t/{MARKUP}": "pass", "t/boom": "crash"}


def test_slider_flicker_difference_and_zoom(project, page):
    write_png(project.root / "old.png", [[200, 10, 0, 255] * 8] * 8)
    write_png(project.root / "new.png", [[200, 12, 0, 255] * 8] * 8)
    project.run("compare", "old.png", "new.png", status=1)
    page.open(project.out)
    page.press_keys("j", Keys.ENTER)
    assert values(page)["change"] == ["0", "+2", "0", "0"]
    assert page.get_texts(".pane figcaption") == ["expected", "actual", "diff"]

    page.press_keys("2")
    assert [page.run_script(COLOUR_AT, x)[1] for x in (-40, 40)] == [10, 12]
    page.find_element("#slider").send_keys(Keys.END)
    assert [page.run_script(COLOUR_AT, x)[1] for x in (-40, 40)] == [10, 10]
    ActionChains(page.driver).drag_and_drop_by_offset(page.find_element(".pane canvas"), -100,
                                                      0).perform()
    assert [page.run_script(COLOUR_AT, x)[1] for x in (-40, 40)] == [12, 12]

    page.press_keys("3")
    page.wait_until(lambda: page.run_script(COLOUR_AT, 9)[1] == 10)
    page.wait_until(lambda: page.run_script(COLOUR_AT, 9)[1] == 12)
    page.press_keys("4")
    assert page.run_script(COLOUR_AT, 9) == [0, 2 * 64, 0, 255]

    assert page.get_texts("#zoom") == ["3200%"] and page.run_script(COLOUR_AT, 200)[3] == 0
    page.press_keys("w", "+")
    assert page.get_texts("#zoom") == ["12800%"] and page.run_script(COLOUR_AT, 200)[3] == 255
    page.press_keys("0", Keys.ESCAPE)
    assert not page.find_element("#case").is_displayed()


@pytest.mark.parametrize("bits", [8, 16])
def test_pixel_values_are_exact(project, page, bits):
    chance = random.Random(bits)
    old = [[chance.randrange(2 ** bits - 1) for _ in range(4 * 9)] for _ in range(7)]
    old[4][23] = 0  # a canvas would lose the colour of a clear pixel
    new = [row.copy() for row in old]
    new[4][21] += 1
    with open(project.root / "old.png", "wb") as file:
        writer = png.Writer(9, 7, greyscale=False, alpha=True, bitdepth=bits, interlace=True)
        writer.write(file, old)
    write_png(project.root / "new.png", new, bits)
    project.run("compare", "old.png", "new.png", status=1)
    page.open(project.out)
    page.find_element(".card .picture").click()
    assert values(page) == {f"pixel (5, 4), {bits} bits": list("RGBA"),
                            "expected": list(map(str, old[4][20:24])),
                            "actual": list(map(str, new[4][20:24])),
                            "change": ["0", "+1", "0", "0"]}
    page.press_keys(Keys.ARROW_RIGHT, Keys.ARROW_DOWN)
    assert values(page)["actual"] == list(map(str, new[5][24:28]))


def test_control_bytes_in_a_name_survive_the_approve_command(project, page):
    name = "-\x1b[2J\n\u202e'.png"
    write_png(project.root / "old" / name, [[1, 2, 3, 255]])
    write_png(project.root / "new" / name, [[1, 2, 4, 255]])
    project.run("compare", "old", "new", status=1)
    page.open(project.out)
    page.find_element("#tick-all").click()
    assert page.get_texts("#command")[0].isprintable()
    run_offered_command(project, page)
    project.run("compare", "old", "new")


def test_passes_invariants_and_the_matrix(project, page):
    project.copy_builtin("mirror")
    project.run("check", "mirror/tilted", "--set", "mutant=no_clip", "--out", "bad", status=1)
    page.open(project.root / "bad")
    assert page.get_texts(".passes .first .name") == ["reflection"]
    assert "broken" in page.get_texts(".invariants")[0] and page.get_texts(".tick") == []

    project.run("check", "mirror/through", "mirror/tilted", "--driver", "llvmpipe", "--out", "good")
    project.run("report", "good", "bad", "--out", "both")
    shutil.rmtree(project.root / "good")
    page.open(project.root / "both")
    assert page.get_texts("#matrix th") == ["case", "llvmpipe", "osmesa"]
    cells = [text.replace("tolerant", "pass") for text in page.get_texts("#matrix td")]
    assert cells == ["mirror/tilted", "pass", "fail", "mirror/through", "pass", "not run"]
    page.find_element("#matrix .opener").click()
    assert values(page)["actual"][3] == "255"


def test_what_other_commands_find(project, page):
    project.shader("s")
    project.run("sweep", "s/a", "--vary", "width=16,32,64", "--vary", "height=16,32",
                "--seconds", "0.01", "--no-stages")
    page.open(project.out)
    assert len(page.get_texts(".plot .interval")) == 6
    assert page.get_texts("#findings .badge") == ["height=16", "height=32"]

    project.run("diagnose", "s/a", "--seconds", "0.01")
    page.open(project.out)
    assert {stage["stage"] for stage in project.results()["stages"]} <= set(page.get_texts("td"))

    shutil.copytree(project.root / "techniques", project.root / "base/techniques")
    project.run("bench", "--against", "base", "--seconds", "0.01", status=None)
    page.open(project.out)
    assert float(page.get_texts("#findings td strong")[0]) == pytest.approx(
        project.results()["cases"][0]["ratio"], abs=0.001)

    project.run("validate", "--against-env", "LP_NUM_THREADS=1")
    page.open(project.out)
    assert "passedtriangles1 of 1 pass" in page.get_texts(".features .line")

    project.run("audit", "--fault", "viewport_shifted", status=None)
    page.open(project.out)
    assert "viewport_shifted" in page.get_texts("#findings td")


def test_an_audit_puts_its_misses_first_and_opens_their_cases(project, page):
    def fault(name, noticed, *passed):
        return {"name": name, "doc": "", "caught": int(noticed), "missed": len(passed),
                "noticed": noticed, "passed": [{"case": case} for case in passed]}
    trials = [{"name": "some", "changed": True, "moved": 99}]
    project.write("audit/results.json", json.dumps({
        "format": 1, "tool": "glassay", "command": "audit", "complete": True, "caught": 2,
        "missed": 2, "visible": {"pairs": 4, "caught": 2},
        "cases": [{"name": "t/a", "status": "pass", "faults": trials}],
        "faults": [fault("idle", False), fault("all", True), fault("some", True, "t/a"),
                   fault("none", False, "t/a")]}))
    project.run("report", "audit")
    page.open(project.root / "audit")
    assert page.get_texts("#findings .badge") == ["escapes", "partly", "caught", "unnoticed"]
    assert "Visibly changed: 2 of 4 caught" in page.get_texts("#findings p")[0]
    page.find_element("#findings .opener").click()
    assert page.get_texts("#case-body td")[:3] == ["missed", "some", "99"]


def test_a_large_run_is_shown_a_part_at_a_time(project, page):
    cases = [{"name": f"t/{i}", "status": "pass" if i % 100 else "fail"} for i in range(50000)]
    project.write("big/results.json", json.dumps(
        {"format": 1, "tool": "glassay", "command": "check", "complete": True, "cases": cases}))
    project.run("report", "big")
    page.open(project.root / "big")
    assert page.get_texts("h2") == ["Failures (500)", "No failure (49,500)"]
    assert page.run_script("return document.querySelectorAll('*').length") < 2000
    page.find_element("#failures .more").click()
    assert len(page.get_texts(".card")) == 100
    page.find_element("#search").send_keys("t/49999")
    assert page.get_texts(".opener") == ["t/49999"]
    before = page.run_script("return getComputedStyle(document.body).backgroundColor")
    page.find_element("#theme").click()
    assert page.run_script("return getComputedStyle(document.body).backgroundColor") != before
