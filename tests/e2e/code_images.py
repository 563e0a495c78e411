"""An image with bash, git and Python from this machine."""

import re
import shutil
import subprocess
import sysconfig
from pathlib import Path

from engines import PACKAGES

UNUSED = ("test", "idlelib", "ensurepip", "lib2to3", "pydoc_data", "tkinter", "config-*", "*.so")


def copy_program(root, program):
    linked = subprocess.run(["ldd", program], capture_output=True, text=True).stdout
    for path in (program, *re.findall(r"(/\S+) \(0x", linked)):
        target = root / path.lstrip("/")
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, target)


def lay_out_system(root):
    for program in ("/bin/bash", "/usr/bin/git", "/usr/bin/python3"):
        copy_program(root, program)
    library = sysconfig.get_path("stdlib")
    shutil.copytree(library, root / library.lstrip("/"), ignore=shutil.ignore_patterns(*UNUSED))
    (busybox,) = PACKAGES.glob("usr/bin/busybox")
    shutil.copy(busybox, root / "bin")
    for name in subprocess.check_output([busybox, "--list"], text=True).split():
        if not (root / "bin" / name).exists():
            (root / "bin" / name).symlink_to("busybox")
    for name in ("etc", "root", "tmp"):
        (root / name).mkdir()


def import_image(engines, root, name, engine="podman"):
    tar = Path(shutil.make_archive(root, "tar", root))
    engines(engine, "import", "--change", "ENV PATH=/usr/bin:/bin", tar, name)
