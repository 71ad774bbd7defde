"""Programs under tests/fixtures/applications that log what they observe inside glassay."""

import subprocess

from support import ROOT


def build_probe(source, directory, libraries):
    program = directory / source.replace("/", "_").partition(".")[0]
    compiler = "g++" if source.endswith(".cpp") else "gcc"
    subprocess.run([compiler, "-O1", "-D_GNU_SOURCE", "-D_FORTIFY_SOURCE=2", "-o", program,
                    ROOT / "tests/fixtures/applications" / source,
                    *(f"-l{library}" for library in libraries)], check=True)
    return program


def read_probe_log(project, program, *arguments, wrapper=(), options=(), **keys):
    """Renders one case with the manifest's `keys`, and returns the lines that `program` logged."""
    log = project.root / "probe.log"
    command = [*wrapper, str(program), str(log), *arguments]
    project.technique("probe", {"command": command, "cases": [{"name": "a", "frame": 20} | keys]},
                      {})
    project.run("render", "probe/a", "-o", "probe.png", "--timeout", 60, *options)
    return log.read_text().splitlines()
