"""PyInstaller finds the hook of an installed midashi, and the application needs no code for it."""

import json
import shutil
from importlib.util import find_spec

import pytest

from fixtures.docx import encrypt
from tests.hosts.support import MIDASHI, REPORT_DOCX, REPORT_PDF, pdf_of
from tests.installing import build_sdist, install, output

pytestmark = [
    pytest.mark.skipif(not find_spec("PyInstaller"), reason="needs examples/requirements.txt"),
    pytest.mark.timeout(600),
]

APPLICATION = """
with open(STARTS, "a") as starts:
    starts.write("+")

from midashi.broker.cli import main

raise SystemExit(main())
"""
# What `pyinstaller --onedir` and `--onefile` write, but sharing the slow analysis.
SPEC = """
found = Analysis(["application.py"])
code = PYZ(found.pure)
program = EXE(code, found.scripts, exclude_binaries=True, name="program")
COLLECT(program, found.binaries, found.datas, name="folder")
EXE(code, found.scripts, found.binaries, found.datas, name="file")
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("frozen")
    scripts = install(build_sdist(folder / "sdist"), folder / "environment")
    (folder / "application.py").write_text(APPLICATION.replace("STARTS", ascii(str(folder / "starts"))))
    (folder / "both.spec").write_text(SPEC)
    output(scripts / "python", "-m", "PyInstaller", "both.spec", cwd=folder)
    shutil.rmtree(folder / "environment")
    return folder


@pytest.fixture(params=["folder/program", "file"], ids=["one folder", "one file"])
def program(request, folder):
    return folder / "dist" / request.param


def test_it_reads_both_formats_and_its_workers_never_run_the_application(program, folder, tmp_path):
    pdf_of("Secret", path=tmp_path / "locked.pdf", password="pw")
    (tmp_path / "locked.docx").write_bytes(encrypt(REPORT_DOCX.read_bytes(), "pw"))
    (password := tmp_path / ".password").write_text("pw")
    (folder / "starts").write_text("")
    arguments = ["sections", "--json", "--password-file", password, REPORT_PDF, REPORT_DOCX, tmp_path]
    assert output(program, *arguments) == output(*MIDASHI, *arguments)
    assert (folder / "starts").read_text() == "+"


def test_its_workers_are_as_confined_as_any(program):
    def enforced(*command):
        report = json.loads(output(*command, "doctor", "--json"))
        return report["protections"], [check["check"] for check in report["checks"] if check["enforced"]]

    assert enforced(program) == enforced(*MIDASHI)
