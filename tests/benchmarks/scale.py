"""A very large suite: the parent's memory, time for each case, and how soon its report opens."""

import argparse
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from benchmark_support import (GLASSAY, approve_new, read_peak_megabytes, read_results,
                               write_technique)

SHADER = """#version 330 core
uniform float gain = 1.0;
out vec4 pixel;
void main() { pixel = vec4(gain * gl_FragCoord.xy / 16.0, 0.5, 1.0); }
"""
CASES_PER_TECHNIQUE = 500


def create_suite(root: Path, count: int) -> None:
    """Every case has the first one's golden, and one in a hundred draws something else."""
    def write_cases(name: str, cases: list[dict[str, object]]) -> None:
        manifest = {"fragment": "main.frag", "width": 16, "height": 16, "cases": cases}
        write_technique(root, name, manifest, {"main.frag": SHADER})

    write_cases("t0", [{"name": "c0"}])
    approve_new(root)
    index = json.loads((root / "golden/t0/index.json").read_text())
    image = (root / "golden/t0/c0.png").read_bytes()
    for first in range(0, count, CASES_PER_TECHNIQUE):
        numbers = range(first, min(count, first + CASES_PER_TECHNIQUE))
        write_cases(f"t{first}", [
            {"name": f"c{i}", "params": {"gain": 1 if i % 100 else 0.5}} for i in numbers])
        directory = root / "golden" / f"t{first}"
        directory.mkdir(exist_ok=True)
        for i in numbers:
            (directory / f"c{i}.png").write_bytes(image)
        (directory / "index.json").write_text(
            json.dumps(index | {"cases": {f"c{i}": index["cases"]["c0"] for i in numbers}}))


def measure_check(root: Path, count: int) -> None:
    """The parent's own metrics come from /proc, as getrusage would mix in its workers."""
    start, peak, ticks = time.perf_counter(), 0.0, 0
    process = subprocess.Popen([GLASSAY, "check"], cwd=root, stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = read_peak_megabytes(process.pid) or peak
        ticks = sum(map(int, Path(f"/proc/{process.pid}/stat").read_text().split()[13:15]))
        time.sleep(0.01)
    seconds = time.perf_counter() - start
    summary = read_results(root / "glassay-out")["summary"]
    print(f"{count} cases {summary}: {seconds / count * 1000:.2f} ms a case, of which the parent "
          f"{ticks / os.sysconf('SC_CLK_TCK') / count * 1000:.3f}; parent {peak:.0f} MB",
          flush=True)


def measure_page(page: Path) -> None:
    from selenium import webdriver
    from selenium.webdriver.chrome.service import Service
    options: Any = webdriver.ChromeOptions()  # its methods have no annotations
    for flag in ["--headless", "--disable-gpu", "--disable-background-networking",
                 "--disable-component-update", "--disable-sync", "--no-first-run",
                 *["--no-sandbox"] * (os.geteuid() == 0)]:
        options.add_argument(flag)
    service = Service(shutil.which("chromedriver") or "chromedriver")
    with webdriver.Chrome(service=service, options=options) as browser:
        browser.get(page.as_uri())
        painted = browser.execute_async_script(
            "requestAnimationFrame(() => setTimeout(() => arguments[0](performance.now())))")
        search = browser.execute_script(
            "const start = performance.now(), box = document.getElementById('search');"
            "box.value = 'c49'; box.dispatchEvent(new Event('input'));"
            "document.body.offsetHeight; return performance.now() - start")
    print(f"report.html, {page.stat().st_size / 1e6:.1f} MB: painted after {painted:.0f} ms; "
          f"a search takes {search:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=50000)
    max_count = parser.parse_args().cases
    with tempfile.TemporaryDirectory() as directory:
        for count in max_count // 10, max_count:
            root = Path(directory) / str(count)
            create_suite(root, count)
            measure_check(root, count)
        measure_page(root / "glassay-out/report.html")


if __name__ == "__main__":
    main()
