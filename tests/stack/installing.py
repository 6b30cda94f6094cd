"""An installation as a host gets it: the wheel and what it depends on, with none of the tools for tests."""

import subprocess
import sys
import sysconfig
import venv
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement

from tests.services import ROOT


def dependencies(name, extras=()):
    for each in map(Requirement, distribution(name).requires or ()):
        if not each.marker or any(each.marker.evaluate({"extra": extra}) for extra in ("", *extras)):
            yield each.name
            yield from dependencies(each.name, each.extras)


def install(folder):
    """Gives the folder of its programs. The dependencies are linked in, so it needs no registry."""
    venv.create(folder, symlinks=True)
    programs, packages = folder / "bin", Path(sysconfig.get_path("purelib", "venv", {"base": folder}))
    for each in map(distribution, set(dependencies("rookery"))):
        for top in {file.parts[0] for file in each.files} - {"..", "__pycache__"}:
            if not (packages / top).exists():
                (packages / top).symlink_to(each.locate_file(top))
    (programs / "celery").write_text(f'#!/bin/sh\nexec "{programs}/python" -m celery "$@"\n')
    (programs / "celery").chmod(0o755)

    build = sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder
    subprocess.run(build, cwd=ROOT, check=True)
    pip = sys.executable, "-m", "pip", "--python", programs / "python"
    subprocess.run([*pip, "install", "-q", "--no-index", *folder.glob("*.whl")], check=True)
    return programs
