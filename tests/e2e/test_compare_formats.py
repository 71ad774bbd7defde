"""`compare` on animations, on formats that it does not decode, and on files that are no images."""

import io
import shutil
import struct
import zlib

import png
import pytest

from support import get_statuses, index_by_name, read_png

RED, GREEN, BLUE = b"\xff\0\0\xff", b"\0\xff\0\xff", b"\0\0\xff\xff"


def encode_apng(frames, *, size=(2, 1), delay=(1, 10), play_count=0, level=6):
    """Each frame is RGBA bytes. A single frame with no delay gives a still PNG."""
    chunks = [(b"IHDR", struct.pack(">IIBBBBB", *size, 8, 6, 0, 0, 0))]
    if delay:
        chunks.append((b"acTL", struct.pack(">II", len(frames), play_count)))
    row_size = 4 * size[0]
    for index, pixels in enumerate(frames):
        rows = [b"\0" + pixels[y * row_size:(y + 1) * row_size] for y in range(size[1])]
        data = zlib.compress(b"".join(rows), level)
        if delay:
            chunks.append((b"fcTL", struct.pack(
                ">IIIIIHHBB", max(2 * index - 1, 0), *size, 0, 0, *delay, 0, 0)))
        chunks.append((b"fdAT", struct.pack(">I", 2 * index) + data) if index else (b"IDAT", data))
    output = io.BytesIO()
    png.write_chunks(output, [*chunks, (b"IEND", b"")])
    return output.getvalue()


FRAMES = [RED * 2, GREEN * 2, BLUE * 2]
STILL = encode_apng(FRAMES[:1], delay=None)
JPEG = b"\xff\xd8\xff\xe0\0\x10JFIF\0"
IMAGE_PREFIXES = {
    "a.ppm": b"P6\n1 1\n255\nAA", "b.JPG": JPEG, "c.tga": b"\0\0\x02", "d.exr": b"v/1\x01",
    "jpeg": JPEG, "netpbm.out": b"P5\n# comment\n1 1\n255\n", "gif.1": b"GIF89a",
    "webp": b"RIFF\0\0\0\0WEBP", "bmp": b"BM" + bytes(12) + b"\x28\0\0\0", "sub/tiff": b"II*\0",
    "tga": b"\0\0\x02" + bytes(9) + b"\1\0\1\0\x18\0AA"}


def run_compare(project, *arguments, **keywords):
    return index_by_name(project.json("compare", "expected", "actual", *arguments,
                                      **keywords)["cases"])


def test_every_difference_in_an_animation_fails_until_approved(project):
    differences = {
        "frame 1 pixel": encode_apng([RED * 2, GREEN + RED, BLUE * 2]),
        "frame 2 pixel": encode_apng([RED * 2, GREEN * 2, RED * 2]),
        "frame count 2": encode_apng(FRAMES[:2]),
        "delay 0.2": encode_apng(FRAMES, delay=(2, 10)),
        "play count 3": encode_apng(FRAMES, play_count=3),
        "no animation": STILL}
    for message, content in differences.items():
        project.write(f"expected/{message}.png", encode_apng(FRAMES))
        project.write(f"actual/{message}.png", content)
    records = run_compare(project, status=1)
    for message in differences:
        assert message in records[f"{message}.png"]["message"]
    project.run("approve")
    assert len(run_compare(project)) == len(differences)


def test_an_animation_with_another_encoding_passes(project):
    project.write("expected/a.png", encode_apng(FRAMES))
    project.write("actual/a.png", encode_apng(FRAMES, delay=(10, 0), level=0))
    assert get_statuses(run_compare(project)) == {"a.png": "pass"}


def test_a_corrupt_later_frame_is_an_input_error(project):
    content = encode_apng(FRAMES)
    for offset in range(content.index(b"fdAT") + 4, len(content) - 12, 5):
        project.write(f"expected/{offset}.png", content)
        project.write(f"actual/{offset}.png",
                      content[:offset] + bytes([content[offset] ^ 1]) + content[offset + 1:])
    assert set(get_statuses(run_compare(project, status=2)).values()) == {"fail"}


def test_approve_detects_a_later_frame_that_changed_since_the_run(project):
    project.write("expected/a.png", STILL)
    project.write("actual/a.png", encode_apng(FRAMES))
    run_compare(project, status=1)
    project.write("actual/a.png", encode_apng([RED * 2] * 3))
    assert "changed since" in project.run("approve", status=2).stderr


def test_an_animated_golden_fails(project):
    project.shader("s")
    project.approve_all()
    pixels = b"".join(map(bytes, read_png(project.root / "golden/s/a.png")[0]))
    project.write("golden/s/a.png", encode_apng([pixels, pixels[::-1]], size=(48, 32)))
    assert "animated PNG" in project.check(status=1)["s/a"]["message"]
    project.run("approve")
    project.check()


def test_undecoded_images_are_compared_approved_and_pruned(project):
    for name, prefix in IMAGE_PREFIXES.items():
        for side, kind, suffix in [
                ("expected", "same", b"\n"), ("actual", "same", b"\n"),
                ("expected", "changed", b"\n"), ("actual", "changed", b"\r"),
                ("expected", "missing", b"\n"), ("actual", "added", b"\n")]:
            project.write(f"{side}/{kind}/{name}", prefix + suffix)
    expected_statuses = {"same": "pass", "changed": "fail", "missing": "fail", "added": "new"}
    assert get_statuses(run_compare(project, "--levels", 9, status=1)) == {
        f"{kind}/{name}": status
        for kind, status in expected_statuses.items() for name in IMAGE_PREFIXES}
    shutil.move(project.root / "actual", project.root / "elsewhere")
    project.run("approve", "--from", project.out)
    project.run("approve", "--prune")
    shutil.move(project.root / "elsewhere", project.root / "actual")
    assert len(run_compare(project)) == 3 * len(IMAGE_PREFIXES)


def test_a_png_is_decoded_whatever_its_name(project):
    for name in "frame", "frame.0001", "frame.jpg":
        project.write(f"expected/{name}", STILL)
        project.write(f"actual/{name}", encode_apng([RED + BLUE], delay=None))
    records = run_compare(project, status=1)
    assert [record["difference"]["pixels"] for record in records.values()] == [1, 1, 1]
    project.run("approve")
    run_compare(project)


def test_svg_is_compared_as_text(project):
    project.write("expected/a.svg", "<svg>\n<g/></svg>")
    project.write("actual/a.svg", "\ufeff<svg>\r\n<g/></svg>")
    run_compare(project)
    project.write("actual/a.svg", "<svg>\r\n</svg>")
    run_compare(project, status=1)
    project.run("approve")
    run_compare(project)


@pytest.mark.parametrize("name", ["frame", "frame.jpg"])
def test_an_empty_file_in_place_of_an_image_is_an_input_error(project, name):
    project.write(f"expected/{name}", JPEG)
    project.write(f"actual/{name}", b"")
    assert run_compare(project, status=2)[name]["causes"] == ["input"]


def test_files_that_are_no_images_are_ignored(project):
    for side in "expected", "actual":
        project.write(f"{side}/a.png", STILL)
        project.write(f"{side}/.git/lfs/objects/{side}", STILL)
        for name, prefix in {
                "run.log": "BM_draw/1024 12 ns", "notes": "P1 failed", ".gitkeep": "",
                ".DS_Store": "\0\0\0\1Bud1", "._a.png": "\0\5\x16\7", "versions": "version 2",
                "page.html": "<!DOCTYPE html><html><svg>", f"{side}.json": "{}"}.items():
            project.write(f"{side}/{name}", prefix + side)
    assert get_statuses(run_compare(project)) == {"a.png": "pass"}
