"""Fixtures that drive the real binary on suites in temporary directories."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support import BINARY, FAILURE_FIXTURE, GRADIENT, ROOT, index_by_name, make_environment


class Project:
    """A suite in a directory whose path has a space and an accent, as users' paths do."""

    binary = BINARY
    default_env = {}

    def __init__(self, root):
        self.root = root
        self.out = root / "glassay-out"
        (root / "techniques").mkdir(parents=True, exist_ok=True)

    def write(self, relative, content):
        path = self.root / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def technique(self, name, manifest, files):
        self.write(f"techniques/{name}/cases.json", json.dumps(manifest))
        for file, content in files.items():
            self.write(f"techniques/{name}/{file}", content)

    def shader(self, name, source=GRADIENT, cases=({"name": "a"},), **keys):
        manifest = {"fragment": "main.frag", "width": 48, "height": 32, "cases": list(cases)}
        self.technique(name, manifest | keys, {"main.frag": source})

    def failure_fixture(self, *kinds, **params):
        """The technique `t`, with a case for each kind of failure."""
        cases = [{"name": kind, "params": {"failure": kind}} for kind in kinds]
        self.technique("t", {"width": 48, "height": 32, "params": params, "cases": cases},
                       {"technique.c": FAILURE_FIXTURE})

    def copy_builtin(self, *names, goldens=True):
        for name in names:
            for directory in ["techniques", "golden"] if goldens else ["techniques"]:
                shutil.copytree(ROOT / directory / name, self.root / directory / name)

    def start(self, *arguments, env=None, **keywords):
        return subprocess.Popen(
            [self.binary, *map(str, arguments)], cwd=self.root, errors="replace",
            env=make_environment(self.default_env | (env or {})),
            **{"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | keywords)

    def run(self, *arguments, status=0, env=None, **keywords):
        """Runs glassay and asserts its exit status, unless that is None."""
        process = self.start(*arguments, env=env, **keywords)
        stdout, stderr = process.communicate(timeout=600)
        assert "Sanitizer" not in stderr and "ended badly" not in stderr, stderr
        assert status in (None, process.returncode), f"exit {process.returncode}\n{stdout}{stderr}"
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def json(self, *arguments, **keywords):
        return json.loads(self.run(*arguments, "--json", **keywords).stdout)

    def check(self, *arguments, **keywords):
        """Runs `check`, and returns the records by name."""
        return index_by_name(self.json("check", *arguments, **keywords)["cases"])

    def results(self):
        return json.loads((self.out / "results.json").read_text())

    def approve_all(self):
        self.check(status=1)
        self.run("approve")

    def read_goldens(self):
        """Every file under golden/, with its bytes."""
        directory = self.root / "golden"
        return {path.relative_to(directory): path.read_bytes()
                for path in directory.rglob("*") if path.is_file()}


def pytest_configure(config):
    config.addinivalue_line("markers", "unsanitized: the sanitizers would add only time")


@pytest.fixture
def project(tmp_path):
    return Project(Path(os.path.realpath(tmp_path)) / "my projét")
