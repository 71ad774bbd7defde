"""How many real programs are repeatable: Debian's GL screen savers, and every scene of glmark2.

Each run renders one frame of every program beside a busy core, the first with an empty shader
cache. A program draws if its image has more than one colour, and is repeatable if all of its
images are identical. Outcomes accumulate in --out, so the programs may be run in parts.

With --validate, it approves the repeatable programs and validates them on other drivers.
"""

import argparse
import fnmatch
import json
import math
import re
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PIL import Image, ImageDraw

from benchmark_support import (CORE_COUNT, GLASSAY, ROOT, background_load, run_json,
                               run_silently, write_technique)
from drivers import SYSTEM_DRIVERS, get_mesa_options

TARGET_SHARES = {"xscreensaver": 0.98, "glmark2": 1.0, "glmark2_es2": 1.0}
WIDTH, HEIGHT, LABEL_HEIGHT = 160, 120, 12
# The xscreensaver-* files are helpers. mapscroller downloads its map, and sonar pings the subnet.
EXCLUDED_PREFIXES = ("xscreensaver-", "mapscroller")
OFFLINE_OPTIONS = {"sonar": ["-ping", "simulation"]}
# These begin with a blank window, so they get a later frame.
SLOW_PROGRAMS = {"bubble3d", "chompytower", "energystream", "glmatrix", "jigsaw"}
SLOW_FRAME_FACTOR = 5


def read_output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def find_commands() -> dict[str, list[str]]:
    """Each case's command, by its full name."""
    files = map(Path, read_output("dpkg", "-L", "xscreensaver-gl", "xscreensaver-gl-extra").split())
    commands = {
        f"xscreensaver/{path.name}":
            [str(path), "-geometry", f"{WIDTH}x{HEIGHT}", *OFFLINE_OPTIONS.get(path.name, [])]
        for path in files if path.parent.match("libexec/xscreensaver")
        and not path.name.startswith(EXCLUDED_PREFIXES)}
    for program in ["glmark2", "glmark2-es2"]:
        for scene in re.findall(r"^\[Scene\] (\S+)", read_output(program, "--list-scenes"), re.M):
            commands[f"{program.replace('-', '_')}/{scene}"] = [
                program, "--size", f"{WIDTH}x{HEIGHT}", "--benchmark", scene]
    return commands


def write_suite(suite: Path, commands: dict[str, list[str]], frame: int) -> None:
    for technique in TARGET_SHARES:
        names = [name.partition("/")[2] for name in commands if name.startswith(f"{technique}/")]
        cases = [{"name": name, "command": commands[f"{technique}/{name}"],
                  "frame": frame * (SLOW_FRAME_FACTOR if name in SLOW_PROGRAMS else 1)}
                 for name in names]
        write_technique(suite, technique, {"cases": cases}, {})


def measure_programs(out: Path, names: list[str], run_count: int) -> dict[str, str]:
    """Returns each program's outcome, and keeps its images."""
    cache = out / "shader-cache"
    shutil.rmtree(cache, ignore_errors=True)
    cache.mkdir()

    def render_image(name: str, path: Path) -> bytes | None:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        process = subprocess.run(
            [GLASSAY, "render", name, "-o", path, "--suite", out / "suite", "--env",
             f"MESA_SHADER_CACHE_DIR={cache / name.replace('/', '_')}"],
            capture_output=True, errors="replace")
        if process.returncode:
            print(process.stderr, file=sys.stderr)
        return Image.open(path).tobytes() if path.exists() else None

    def measure_program(name: str) -> str:
        paths = [get_image_path(out, name, run) for run in range(run_count)]
        images = {render_image(name, path) for path in paths}
        if len(images) > 1:
            return "differs"
        if images == {None}:
            return "no frame"
        return "blank" if Image.open(paths[0]).convert("RGB").getcolors(1) else "repeatable"

    with background_load(True), ThreadPoolExecutor(CORE_COUNT) as pool:
        return dict(zip(names, pool.map(measure_program, names)))


def get_image_path(out: Path, name: str, run: int = 0) -> Path:
    return out / "images" / f"{name}.{run}.png"


def write_contact_sheet(out: Path, outcomes: dict[str, str]) -> None:
    column_count = math.ceil(math.sqrt(len(outcomes)))
    row_height = HEIGHT + LABEL_HEIGHT
    sheet = Image.new("RGB", (column_count * WIDTH,
                              math.ceil(len(outcomes) / column_count) * row_height), "white")
    for index, (name, outcome) in enumerate(sorted(outcomes.items())):
        x, y = index % column_count * WIDTH, index // column_count * row_height
        if get_image_path(out, name).exists():
            image = Image.open(get_image_path(out, name))
            sheet.paste(image.resize((WIDTH, HEIGHT)), (x, y + LABEL_HEIGHT))
        ImageDraw.Draw(sheet).text((x, y), name.removeprefix("xscreensaver/"),
                                   "black" if outcome == "repeatable" else "red")
    sheet.save(out / "contact-sheet.png")


def report_outcomes(outcomes: dict[str, str]) -> bool:
    """Returns whether each group meets its target."""
    meets_targets = True
    print("| programs | total | draw | repeatable |\n| --- | --- | --- | --- |")
    for group, target_share in TARGET_SHARES.items():
        values = [outcome for name, outcome in outcomes.items() if name.startswith(f"{group}/")]
        repeatable_count = values.count("repeatable")
        drawing_count = repeatable_count + values.count("differs")
        print(f"| {group} | {len(values)} | {drawing_count} | {repeatable_count} |")
        meets_targets &= repeatable_count >= target_share * drawing_count
    for outcome in ["differs", "blank", "no frame"]:
        print(f"{outcome}:", *sorted(name for name in outcomes if outcomes[name] == outcome))
    return meets_targets and "repeatable" in outcomes.values()


def validate_programs(out: Path, names: list[str], drivers: list[str]) -> None:
    """Each of `drivers` is a name, the prefix of a Mesa build, or options of `validate`."""
    suite_options = ["--suite", out / "suite", "--out", out / "run"]
    run_json("check", *names, *suite_options)
    run_silently(GLASSAY, "approve", *names, *suite_options)
    print("| driver | pass | other |\n| --- | --- | --- |")
    for driver in drivers:
        options = SYSTEM_DRIVERS.get(driver) or (
            get_mesa_options(Path(driver).resolve()) if Path(driver).is_dir()
            else shlex.split(driver))
        directory = out / "validate" / re.sub(r"\W+", "_", driver).strip("_")
        cases = run_json("validate", *names, "--suite", out / "suite", "--out", directory,
                         *options)["cases"]
        others = [f"{case['name']} ({case['status']})" for case in cases
                  if case["status"] != "pass"]
        print(f"| {driver} | {len(cases) - len(others)} | {', '.join(others)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("patterns", nargs="*", default=["*"], help="globs of case names")
    parser.add_argument("--runs", type=int, default=5, help="0 reuses the outcomes in --out")
    parser.add_argument("--frame", type=int, default=60)
    parser.add_argument("--validate", action="append", default=[], metavar="DRIVER",
                        help=f"one of {', '.join(SYSTEM_DRIVERS)}, the prefix of a Mesa build, or "
                             "options, as in --validate='--env LP_PERF=no_depth'")
    parser.add_argument("--out", type=Path, default=ROOT / "build/applications")
    arguments = parser.parse_args()
    out = arguments.out.resolve()
    commands = find_commands()
    names = [name for name in commands
             if any(fnmatch.fnmatch(name, pattern) for pattern in arguments.patterns)]
    if not names:
        raise SystemExit(f"no case matches {arguments.patterns}")
    write_suite(out / "suite", commands, arguments.frame)
    outcomes_path = out / "outcomes.json"
    outcomes = json.loads(outcomes_path.read_text()) if outcomes_path.exists() else {}
    if arguments.runs:
        outcomes |= measure_programs(out, names, arguments.runs)
        outcomes_path.write_text(json.dumps(outcomes, indent=1))
        write_contact_sheet(out, outcomes)
    meets_targets = report_outcomes(outcomes)
    if arguments.validate:
        validate_programs(out, [name for name in names if outcomes.get(name) == "repeatable"],
                          arguments.validate)
    raise SystemExit(not meets_targets)


if __name__ == "__main__":
    main()
