"""Install midashi as a user would, outside the checkout and with no network."""

import email
import os
import site
import subprocess
import sys
import sysconfig
import tomllib
import venv
import zipfile
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]


def output(*command, cwd=None):
    done = subprocess.run(
        [*map(str, command)], cwd=cwd, capture_output=True, encoding="utf-8", errors="replace"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build_sdist(folder):
    output(sys.executable, "-m", "hatchling", "build", "-t", "sdist", "-d", folder, cwd=ROOT)
    return next(folder.glob("*.tar.gz"))


def build_wheel(folder):
    output(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder, cwd=ROOT)


def pack_dependencies(folder):
    """Make wheels again of the installed packages that midashi needs."""
    pending = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]["dependencies"]
    while pending:
        needed = Requirement(pending.pop())
        if needed.marker is None or needed.marker.evaluate({"extra": ""}):
            package = metadata.distribution(needed.name)
            _pack(package, folder)
            pending += package.requires or ()


def _pack(package, folder):
    tag = email.message_from_string(package.read_text("WHEEL")).get_all("Tag")[-1]
    with zipfile.ZipFile(
        folder / f"{package.name.replace('-', '_')}-{package.version}-{tag}.whl", "w"
    ) as wheel:
        for file in package.files:
            if ".." not in file.parts and file.suffix != ".pyc":
                wheel.write(file.locate(), file)


def install(requirement, folder):
    """Make an environment that has its own midashi and borrows our other packages. Gives its scripts."""
    venv.create(folder, symlinks=os.name == "posix")
    paths = sysconfig.get_paths("venv", vars={"base": folder, "platbase": folder})
    Path(paths["purelib"], "borrowed.pth").write_text("\n".join(site.getsitepackages()), encoding="utf-8")
    scripts = Path(paths["scripts"])
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--no-cache-dir", "--ignore-installed"]
    output(scripts / "python", "-m", "pip", "install", *offline, requirement, cwd=folder)
    return scripts
