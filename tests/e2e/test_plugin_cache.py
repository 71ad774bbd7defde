"""A cached plugin is reused only while everything that determines its binary is unchanged."""

import json
import os
import shutil
import subprocess

import pytest

# `list` prints the summary, so it shows which code was loaded without rendering.
SOURCE = """#include <glassay/glassay.h>
%s
static void draw(Ga *ga, const GaFrame *frame) { (void)ga, (void)frame; }
const GaTechnique glassay_technique = {
    .api_version = GA_API_VERSION, .summary = VALUE, .draw = draw};
"""
EXTERN = "extern const char value[];\n#define VALUE value"
DIRECTORY = "techniques/t"


@pytest.fixture
def cache(project, tmp_path):
    return PluginProject(project, tmp_path / "cache")


class PluginProject:
    def __init__(self, project, cache_directory):
        self.project, self.directory = project, project.root / DIRECTORY
        self.env = {"GLASSAY_CACHE": str(cache_directory)}

    def write_source(self, prelude, *sources):
        self.project.technique("t", {"sources": sources, "cases": [{"name": "a"}]},
                               {"technique.c": SOURCE % prelude})

    def write_file(self, name, text):
        return self.project.write(f"{DIRECTORY}/{name}", text)

    def write_header(self, name, value):
        self.write_file(name, f'#define VALUE "{value}"\n')

    def write_script(self, name, text):
        path = self.write_file(name, f"#!/bin/sh\n{text}\n")
        path.chmod(0o755)
        return path

    def write_library(self, name, value, archive_flags="rcs"):
        self.write_file("value.c", f'const char value[] = "{value}";\n')
        (self.directory / name).parent.mkdir(exist_ok=True)
        self.run_tool("cc", "-fPIC", "-c", "value.c")
        if name.endswith(".a"):
            self.run_tool("ar", archive_flags, name, "value.o")

    def run_tool(self, *command):
        subprocess.run(command, cwd=self.directory, check=True)

    def add_flags(self, flags):
        self.env["GLASSAY_CFLAGS"] = f"{os.environ.get('GLASSAY_CFLAGS', '-g1')} {flags}"

    def get_value(self, *arguments, **env):
        listing = self.project.run("list", "--details", *arguments, env=self.env | env).stdout
        return listing.splitlines()[0].removeprefix("t: ")


@pytest.mark.parametrize("source, library, flags, archive_flags", [
    ("libv.a", "libv.a", "", "rcs"),
    ("libv.a", "libv.a", "", "rcsT"),
    ("value.o", "value.o", "", ""),
    ("script.ld", "my lib/libv.a", "-L'my lib'", "rcs"),
    (None, "my lib/libv.a", "-u value -L'my lib' -lv", "rcs"),
])
def test_a_changed_linker_input_is_linked(cache, source, library, flags, archive_flags):
    cache.write_source(EXTERN, *filter(None, [source]))
    cache.write_file("script.ld", "INPUT(-lv)\n")
    cache.add_flags(flags)
    for value in "one", "two":
        cache.write_library(library, value, archive_flags)
        assert cache.get_value() == value


def test_a_new_library_shadows_a_later_one(cache):
    cache.write_source(EXTERN)
    cache.add_flags("-u value -Lfirst -Lsecond -lv")
    for directory in "second", "first":
        cache.write_library(f"{directory}/libv.a", directory)
        assert cache.get_value() == directory


@pytest.mark.parametrize("directive, shadowing_header", [
    ('#include "v.h"', "v.h"),
    ("#include <v.h>", "first/v.h"),
    ('#define NAME "v.h"\n#include NAME', "v.h"),
])
def test_a_new_header_shadows_a_later_one(cache, directive, shadowing_header):
    cache.write_source(directive)
    cache.add_flags("-Ifirst -Isecond")
    for header in "second/v.h", shadowing_header:
        cache.write_header(header, header)
        assert cache.get_value() == header


@pytest.mark.parametrize("condition", ['__has_include("extra/v.h")', "__has_include(NAME)"])
def test_has_include_sees_a_new_header(cache, condition):
    cache.write_source(f'#define NAME "extra/v.h"\n#if {condition}\n#define VALUE "present"\n'
                       '#else\n#define VALUE "absent"\n#endif')
    assert cache.get_value() == "absent"
    cache.write_file("extra/v.h", "")
    assert cache.get_value() == "present"


def test_a_nested_response_file_is_an_input(cache):
    cache.write_source("")
    cache.write_file("outer", "@inner")
    cache.add_flags("@outer")
    for value in "one", "two":
        cache.write_file("inner", f"'-DVALUE=\"{value}\"'")
        assert cache.get_value() == value


def test_incbin_reads_the_current_file(cache):
    cache.write_source(EXTERN + r'''
__asm__(".data\n.globl value\nvalue: .incbin \"data.txt\"\n.byte 0\n.text");''')
    for value in "one", "two":
        cache.write_file("data.txt", value)
        assert cache.get_value() == value


def test_timestamp_macros_are_not_cached(cache):
    cache.write_source("#define VALUE __TIMESTAMP__")
    for year in 1980, 1990:
        os.utime(cache.directory / "technique.c", ((year - 1969.5) * 365.25 * 86400,) * 2)
        assert cache.get_value().endswith(str(year))


@pytest.mark.parametrize("variable", ["CPATH", "C_INCLUDE_PATH", "LIBRARY_PATH"])
def test_a_search_path_variable_is_an_input(cache, variable):
    is_library = variable == "LIBRARY_PATH"
    cache.write_source(EXTERN if is_library else "#include <v.h>")
    cache.add_flags("-u value -lv" if is_library else "")
    for value in "one", "two":
        cache.write_header(f"{value}/v.h", value)
        cache.write_library(f"{value}/libv.a", value)
        assert cache.get_value(**{variable: str(cache.directory / value)}) == value


def test_a_wrapper_script_and_what_it_uses_are_inputs(cache):
    cache.write_source("")
    inner = cache.directory / "inner"
    cache.env["CC"] = "compiler"
    cache.env["PATH"] = f"{cache.directory}/first:{cache.directory}/second:{os.environ['PATH']}"
    cache.write_script("second/compiler", f'exec "{inner}" "$@"')
    for value in "one", "two":
        cache.write_script("inner", f'exec cc -DVALUE=\\"{value}$SUFFIX\\" "$@"')
        assert cache.get_value() == value
    assert cache.get_value(SUFFIX="s") == "twos"
    cache.write_script("first/compiler", 'exec cc -DVALUE=\\"three\\" "$@"')
    assert cache.get_value() == "three"


def test_two_checkouts_share_a_cache_and_a_warm_lookup_runs_no_compiler(cache, tmp_path):
    log, other = tmp_path / "log", tmp_path / "other"
    cache.write_source('#include "v.h"')
    cache.write_header("include/v.h", "one")
    cache.add_flags("-Iinclude")
    cache.write_script("compiler", f'echo >>"{log}"; exec cc "$@"')
    cache.env["CC"] = "./compiler"
    assert cache.get_value() == "one"
    log.unlink()
    shutil.copytree(cache.project.root, other)
    assert cache.get_value("--suite", other) == "one" and not log.exists()
    (other / DIRECTORY / "v.h").write_text('#define VALUE "two"\n')
    assert cache.get_value("--suite", other) == "two"
    log.unlink()
    assert (cache.get_value(), cache.get_value("--suite", other)) == ("one", "two")
    assert not log.exists()


def test_an_archive_that_changed_after_the_run_blocks_approval(cache):
    cache.write_source(EXTERN, "libv.a")
    manifest = {"sources": ["libv.a"], "allow_blank": True, "cases": [{"name": "a"}]}
    cache.write_file("cases.json", json.dumps(manifest))
    cache.write_library("libv.a", "one")
    cache.project.check(env=cache.env, status=1)
    cache.write_library("libv.a", "two")
    assert "libv.a has changed" in cache.project.run("approve", status=2).stderr


def test_a_compiler_binary_that_is_replaced_in_place_is_an_input(cache):
    cache.write_source("")
    cache.env["CC"] = f"'{cache.directory}/compiler' -DPLACEHOLDER"
    for value in "one", "two":
        cache.write_file("compiler.c", f"""#include <unistd.h>
char padding[1 << 20] = {{1}}; // too large to be compared by content
int main(int argc, char **argv) {{
    argv[0] = "cc", argv[1] = "-DVALUE=\\"{value}\\"";
    return execvp("cc", argv);
}}""")
        cache.run_tool("cc", "-o", "compiler", "compiler.c")
        assert cache.get_value() == value
