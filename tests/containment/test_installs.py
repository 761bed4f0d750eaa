"""In every ordinary install the samples are read, nothing planted runs, and files are out of reach."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from fixtures.docx import encrypt
from tests.hosts.support import MIDASHI, REPORT_DOCX, REPORT_PDF, pdf_of
from tests.installing import build_wheel, output, pack_dependencies
from tests.workers import needs_linux

pytestmark = [needs_linux, pytest.mark.timeout(300)]

FILE_CHECKS = {"read_file", "write_file", "change_document"}
# It has the kernel answer as one without Landlock does, and then runs its arguments.
WITHOUT_LANDLOCK = """
import errno, os, sys
from midashi.worker.system import seccomp, syscall
syscall.call("prctl", 38, 1, 0, 0, 0)  # PR_SET_NO_NEW_PRIVS
number, equals, verdict = (0x20, 0, 0, 0), (0x15, 0, 1, 444), 0x06  # landlock_create_ruleset
program = [number, equals, (verdict, 0, 0, 0x50000 | errno.ENOSYS), (verdict, 0, 0, 0x7FFF0000)]
seccomp.install(seccomp.assemble(program))
os.execv(sys.argv[1], sys.argv[1:])
"""


@pytest.fixture
def downloads(tmp_path):
    """A working directory with documents, and with code that leaves a mark if it runs."""
    folder, code = tmp_path / "downloads", f"import os; open({str(tmp_path / 'ran')!r}, 'w').close()\n"
    user_site = folder / "~/.local/lib" / f"python3.{sys.version_info.minor}" / "site-packages"
    user_site.mkdir(parents=True)
    for place in (folder, user_site):
        for name in ("planted.pth", "sitecustomize.py", "usercustomize.py", "msgpack.py", "pikepdf.py"):
            (place / name).write_text(code)
    pdf_of("Secret", path=folder / "locked.pdf", password="pw")
    (folder / "locked.docx").write_bytes(encrypt(REPORT_DOCX.read_bytes(), "pw"))
    (folder / "password").write_text("pw")
    return folder


def assert_works_confined(command, folder, environment=None):
    """Gives the mechanisms that the doctor names."""

    def run(*arguments):
        done = subprocess.run(
            [*command, *arguments], cwd=folder, env=environment, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    files = [REPORT_PDF, REPORT_DOCX, folder / "locked.pdf", folder / "locked.docx"]
    reading = ["sections", "--json", "--password-file", folder / "password", *files]
    assert run(*reading) == output(*MIDASHI, *reading)
    report = json.loads(run("doctor", "--json"))
    assert {check["check"] for check in report["checks"] if check["enforced"]} >= FILE_CHECKS
    assert not (folder.parent / "ran").exists()
    return report["protections"]


def test_an_install_whose_files_are_links_into_a_cache(tmp_path, downloads):
    wheels, environment = tmp_path / "wheels", tmp_path / "environment"
    build_wheel(wheels)
    pack_dependencies(wheels)
    venv.create(environment, symlinks=True)
    uv = [sys.executable, "-m", "uv", "--no-config", "--offline", "--cache-dir", tmp_path / "cache"]
    places = ["--python", environment / "bin" / "python", "--no-index", "--find-links", wheels]
    output(*uv, "pip", "install", "--link-mode", "symlink", *places, "midashi")
    packages = Path(sysconfig.get_path("platlib", "venv", {"platbase": environment}))
    assert all((packages / name / "__init__.py").is_symlink() for name in ("midashi", "pikepdf", "lxml"))
    assert_works_confined([environment / "bin" / "midashi"], downloads)


def test_a_user_with_no_home_and_no_passwd_entry(downloads):
    stranger = ["unshare", "--map-user=54321", "--map-group=54321"]
    if subprocess.run([*stranger, "true"], check=False).returncode:
        pytest.skip("this system allows no user namespace")
    # A virtual environment's own Python never reads a user's packages, so this is the one behind it.
    python = [*stranger, sys._base_executable, "-s", "-P"]
    environment = {"PATH": os.environ["PATH"], "PYTHONPATH": os.pathsep.join(filter(os.path.isabs, sys.path))}
    where = [*python, "-c", "import site; print(site.getuserbase())"]
    assert subprocess.check_output(where, env=environment, text=True).startswith("~")
    assert_works_confined([*python, "-m", "midashi"], downloads, environment)


def test_a_kernel_without_landlock(downloads):
    command = [sys.executable, "-P", "-c", WITHOUT_LANDLOCK, sys.executable, "-P", "-m", "midashi"]
    assert "landlock" not in assert_works_confined(command, downloads)
