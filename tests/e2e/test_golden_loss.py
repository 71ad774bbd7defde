"""`approve` loses no golden when the checkout or the actual images are incomplete."""

import shutil

import pytest

from support import write_png

LFS_POINTER = f"version https://git-lfs.github.com/spec/v1\noid sha256:{'0' * 64}\nsize 1234\n"
SOFTPIPE = ["--driver", "softpipe"]
PIXEL = [[1, 2, 3, 255]]


def assert_refused(project, cause, *arguments, status=2):
    before = project.read_goldens()
    result = project.run(*arguments, status=status)
    output = result.stdout + result.stderr
    assert cause in output and "--prune" not in output
    assert project.read_goldens() == before


@pytest.mark.parametrize("state", ["empty", "hidden file", "dangling link"])
def test_a_technique_that_is_not_checked_out_keeps_its_goldens(project, state):
    project.shader("s")
    project.shader("module")
    project.approve_all()
    directory = project.root / "techniques/module"
    shutil.rmtree(directory)
    if state == "dangling link":
        directory.symlink_to("../external/module")
    else:
        directory.mkdir()
    if state == "hidden file":
        project.write("techniques/module/.git", "gitdir: ../../.git/modules/module\n")
    for arguments in ["approve", "--prune"], ["check"]:
        assert_refused(project, "git submodule update", *arguments)
    project.check("s")
    shutil.move(directory, project.root / "removed")
    project.run("approve", "--prune")
    (project.root / "techniques/without_goldens").mkdir()
    assert list(project.check()) == ["s/a"]


@pytest.mark.parametrize("pattern", ["a.png", "variants/*/a.png"])
def test_lfs_pointers_in_a_suite_are_never_replaced_or_removed(project, pattern):
    project.shader("s")
    project.approve_all()
    project.check(*SOFTPIPE)
    project.run("approve", "--variant")
    next(project.root.glob(f"golden/s/{pattern}")).write_text(LFS_POINTER)
    project.shader("s", params={"gain": 2})
    project.check(*SOFTPIPE, status=1)
    for options in [], ["--variant"], ["--rebase"]:
        assert_refused(project, "git lfs pull", "approve", *options)
    project.shader("s", cases=[{"name": "b"}])
    for arguments in ["approve", "--prune"], ["check"]:
        assert_refused(project, "git lfs pull", *arguments)


def test_an_index_that_is_an_lfs_pointer_is_named(project):
    project.shader("s")
    project.write("golden/s/index.json", LFS_POINTER)
    assert_refused(project, "git lfs pull", "check")


@pytest.mark.parametrize("name", ["a.png", "a.jpg", "a"])
def test_lfs_pointers_among_expected_files_are_never_replaced_or_removed(project, name):
    for side in "golden", "actual":
        write_png(project.root / side / "other.png", PIXEL)
    write_png(project.root / "actual" / name, PIXEL)
    project.run("compare", "golden", "actual", status=1)
    project.write(f"golden/{name}", LFS_POINTER)
    assert_refused(project, "git lfs pull", "approve")
    project.write(f"actual/{name}", LFS_POINTER)
    assert_refused(project, "git lfs pull", "compare", "golden", "actual")
    assert_refused(project, "git lfs pull", "approve", status=1)
    (project.root / "actual" / name).unlink()
    assert_refused(project, "git lfs pull", "compare", "golden", "actual")
    assert_refused(project, "git lfs pull", "approve", "--prune", status=1)


@pytest.mark.parametrize("directory", ["actual", "actual/sub", "actual/sub/deep"])
def test_prune_refuses_an_actual_directory_without_images(project, directory):
    for name in "a.png", "sub/b.png", "sub/deep/c.png":
        for side in "golden", "actual":
            write_png(project.root / side / name, PIXEL)
    shutil.rmtree(project.root / directory)
    project.write(f"{directory}/render.log", "Segmentation fault\n")
    cause = f"{directory} contains no image"
    assert_refused(project, cause, "compare", "golden", "actual", status=1)
    assert_refused(project, cause, "approve", "--prune")
