import pytest
from PIL import Image, ImageChops

from fixtures.pdf import Pdf

from .support import REPORT_DOCX, REPORT_PDF, needs_posix, pdf_of

FIRST_LEVEL = (0xC4, 0x4E, 0x00)


def extent(image, colour):
    """The box around the pixels of one colour."""
    difference = ImageChops.difference(image, Image.new("RGB", image.size, colour)).convert("L")
    return difference.point(lambda value: value < 3).getbbox()


@pytest.mark.parametrize(
    ("entries", "rotation"),
    [
        ({}, 0),
        ({"Rotate": 90}, 0),
        ({"CropBox": [150, 300, 500, 600], "Rotate": 270}, 180),
        ({"UserUnit": 2}, 90),
    ],
)
def test_the_box_sits_on_the_heading(run, tmp_path, entries, rotation):
    pdf = Pdf()
    pdf.page(**entries).add("H1", "見出し Title", at=(220, 420), size=24)
    pdf.save(tmp_path / "a.pdf")
    done = run("preview", "a.pdf", "--scale", "1", "--rotation", rotation, "-o", "a.png", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "a.png\n")
    with Image.open(tmp_path / "a.png") as image:
        ink, (label_left, *box) = extent(image, (0, 0, 0)), extent(image, FIRST_LEVEL)
    assert box == pytest.approx([ink[1] - 2, ink[2] + 2, ink[3] + 2], abs=2.5)
    assert 10 < ink[0] - label_left < 30


def test_several_pages_get_a_numbered_file_each(run, tmp_path):
    run("preview", REPORT_PDF, "--pages", "1,3-", "--scale", "0.2", "-o", tmp_path / "page.png")
    assert sorted(file.name for file in tmp_path.iterdir()) == ["page-1.png", "page-3.png", "page-4.png"]


def test_a_heading_with_no_verified_box_is_named_and_not_drawn(run, tmp_path):
    pdf = Pdf(tagged=False)
    pdf.bookmark("Nowhere", pdf.page().at(100, 100))
    pdf.save(tmp_path / "a.pdf")
    assert '"Nowhere" has no verified box' in run("preview", "a.pdf", "-o", "a.png", cwd=tmp_path).stderr
    with Image.open(tmp_path / "a.png") as image:
        assert extent(image, FIRST_LEVEL) is None


@pytest.mark.parametrize(
    "link", [None, "hardlink_to", pytest.param("symlink_to", marks=needs_posix)], ids=["same", "hard", "soft"]
)
def test_the_input_is_never_overwritten(run, tmp_path, link):
    file = output = pdf_of("Title", path=tmp_path / "scan.png")
    if link:
        output = tmp_path / "other.png"
        getattr(output, link)(file)
    done = run("preview", file, "-o", output)
    assert (done.returncode, file.read_bytes()) == (2, pdf_of("Title"))


@pytest.mark.parametrize(
    ("arguments", "status", "advice"),
    [
        ([REPORT_PDF, "-o", "other.pdf"], 2, "ends in .png"),
        ([REPORT_PDF, "-o", "a.png", "--pages", "5"], 2, "The last page is 4"),
        ([REPORT_PDF, "-o", "a.png", "--scale", "nan"], 2, "scale"),
        ([REPORT_PDF, "-o", "a.png", "--scale", "50"], 1, "[too_large]"),
        ([REPORT_PDF, "-o", "missing/a.png"], 1, "Cannot write"),
        ([REPORT_DOCX, "-o", "a.png"], 1, "Export it as a PDF"),
        (["missing.pdf", "-o", "a.png"], 1, "[unreadable]"),
    ],
)
def test_what_cannot_be_drawn_says_why_and_writes_nothing(run, tmp_path, arguments, status, advice):
    done = run("preview", *arguments, cwd=tmp_path)
    assert (done.returncode, list(tmp_path.iterdir())) == (status, [])
    assert advice in done.stderr


def test_a_file_that_claims_billions_of_pages_is_drawn_as_far_as_it_has_them(run, tmp_path):
    pdf = Pdf()
    pdf.page().add("H1", "Only")
    pdf.page_tree["Count"] = 2**31 - 1
    pdf.save(path := tmp_path / "claims.pdf")
    done = run("preview", path, "--pages", "1-", "--no-repair", "-o", tmp_path / "page.png")
    assert (done.returncode, done.stderr.count("page tree")) == (1, 1)
    assert [each.name for each in tmp_path.glob("*.png")] == ["page-1.png"]
