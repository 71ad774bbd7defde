"""A project whose glassay runs in a mount namespace of its own, on small or read-only disks."""

import contextlib
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from conftest import Project
from support import BINARY, make_environment

PAGE = os.sysconf("SC_PAGE_SIZE")


class MountedProject(Project):
    """`root` is the path for this process, and `namespace_root` the path for glassay."""

    def __init__(self, root, namespace_pid):
        self.namespace_root, self.namespace_pid = root, namespace_pid
        super().__init__(Path(f"/proc/{namespace_pid}/root{root}"))

    def wrap_command(self, *command):
        return ["nsenter", f"--target={self.namespace_pid}", "--user", "--mount",
                "--preserve-credentials", "env", "-C", self.namespace_root, *map(str, command)]

    def start(self, *arguments, env=None):
        return subprocess.Popen(self.wrap_command(BINARY, *arguments), env=make_environment(env),
                                errors="replace", stdout=subprocess.PIPE, stderr=subprocess.PIPE)

    def mount_small_disk(self, relative):
        (self.root / relative).mkdir()
        subprocess.run(self.wrap_command("mount", "-t", "tmpfs", "-o", "size=4m,nr_inodes=100",
                                         "none", relative), check=True)
        return self.root / relative

    def make_read_only(self):
        subprocess.run(self.wrap_command("mount", "--bind", "-o", "ro", self.namespace_root,
                                         self.namespace_root), check=True)

    def list_pids(self):
        """The pids in the namespace, other than that of the process that keeps it open."""
        namespace, pids = os.readlink(f"/proc/{self.namespace_pid}/ns/mnt"), set()
        for pid in filter(str.isdigit, os.listdir("/proc")):
            with contextlib.suppress(OSError):
                if os.readlink(f"/proc/{pid}/ns/mnt") == namespace:
                    pids.add(int(pid))
        return pids - {self.namespace_pid}


@contextlib.contextmanager
def mounted_project(root):
    """The namespace and its mounts last as long as the `cat` that runs in it."""
    if not all(map(shutil.which, ["unshare", "nsenter", "mount"])):
        pytest.skip("needs unshare, nsenter and mount")
    root.mkdir()
    script = 'mount -t tmpfs none "$0" && umount "$0" && echo && exec cat'
    with subprocess.Popen(["unshare", "--map-root-user", "--mount", "sh", "-c", script, root],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.PIPE,
                          text=True) as process:
        if not process.stdout.readline():
            pytest.skip(f"this system allows no private mounts: {process.stderr.read().strip()}")
        yield MountedProject(root, process.pid)


@contextlib.contextmanager
def fill_disk(disk, unit, free_count):
    """Leaves only `free_count` "pages" or "inodes" free on the disk."""
    filler = disk / ".filler"
    filler.mkdir()
    free = os.statvfs(disk)
    if unit == "pages":
        (filler / "0").write_bytes(bytes(max(0, free.f_bavail - free_count) * PAGE))
    else:
        for i in range(free.f_favail - free_count):
            (filler / str(i)).touch()
    try:
        yield
    finally:
        shutil.rmtree(filler)
