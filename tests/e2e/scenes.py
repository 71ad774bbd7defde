"""Helpers for tests that draw the single case t/a."""

from pathlib import Path

from support import read_png

MODELS = Path("/usr/share/assimp/models")


def render_rows(project, *arguments, case="t/a"):
    project.run("render", case, "-o", "out.png", *arguments)
    return read_png(project.root / "out.png")[0]


def render_first_pixel(project, *arguments, **keywords):
    return render_rows(project, *arguments, **keywords)[0][:4]


def get_input_error(project, *arguments):
    return project.run("render", "t/a", "-o", "out.png", *arguments, status=2).stderr
