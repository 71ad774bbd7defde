"""`compare`, and the PNG reader against an independent encoder."""

import random
import shutil

import png
import pytest

from support import get_statuses, index_by_name, read_png, write_png


def picture(bits=8, width=13, height=9, seed=0):
    chance = random.Random(seed)
    return [[chance.randrange(1 << bits) for _ in range(4 * width)] for _ in range(height)]


def compare(project, *arguments, **keywords):
    return index_by_name(project.json("compare", *arguments, **keywords)["cases"])


def write_form(path, chance, planes, depth, kind, interlace):
    """Writes random samples in one form of PNG, and returns them as RGBA."""
    width, height, full = chance.randrange(1, 20), chance.randrange(1, 20), (1 << depth) - 1
    pixels = [[tuple(chance.randint(0, full) for _ in range(planes)) for _ in range(width)]
              for _ in range(height)]
    palette = [tuple(chance.randrange(256) for _ in range(4)) for _ in range(min(full + 1, 256))]
    key = pixels[0][0] if kind == "key" else None
    form = {"palette": palette} if kind == "palette" else {
        "greyscale": planes < 3, "alpha": planes % 2 == 0, "transparent": key, "gamma": 0.3}
    with open(path, "wb") as file:
        png.Writer(width, height, bitdepth=depth, interlace=interlace, chunk_limit=7, **form).write(
            file, [[sample for pixel in row for sample in pixel] for row in pixels])

    def rgba(pixel):
        if kind == "palette":
            return palette[pixel[0]]
        alpha = pixel[-1] if planes % 2 == 0 else 0 if pixel == key else full
        colour = pixel[:3] if planes > 2 else pixel[:1] * 3
        return [sample * max(255 // full, 1) for sample in (*colour, alpha)]
    return [[sample for pixel in row for sample in rgba(pixel)] for row in pixels]


def test_every_form_of_png_is_read_as_raw_samples(project):
    forms = [(1, depth, kind) for depth in (1, 2, 4, 8) for kind in ("", "key", "palette")]
    forms += [(1, 16, ""), (1, 16, "key")] + [
        (planes, depth, kind) for depth in (8, 16)
        for planes, kind in [(2, ""), (3, ""), (3, "key"), (4, "")]]
    chance = random.Random(1)
    (project.root / "actual").mkdir()
    for index, form in enumerate(form + (interlace,) for form in forms for interlace in (0, 1)):
        rows = write_form(project.root / f"actual/{index}.png", chance, *form)
        write_png(project.root / f"expected/{index}.png", rows, max(form[1], 8))
    assert len(compare(project, "expected", "actual")) == 2 * len(forms)


@pytest.mark.parametrize("bits", [8, 16])
def test_the_least_difference_fails_and_the_diff_marks_it(project, bits):
    rows = picture(bits)
    write_png(project.root / "a.png", rows, bits)
    rows[5][4 * 2 + 3] ^= 1
    write_png(project.root / "b.png", rows, bits)
    record = compare(project, "a.png", "b.png", status=1)["b.png"]
    assert record["difference"]["box"] == {"x": 2, "y": 5, "width": 1, "height": 1}
    diff, _ = read_png(project.out / record["images"]["diff"])
    assert [(x, y) for y in range(9) for x in range(13) if diff[y][4 * x] == 255] == [(2, 5)]
    project.run("approve")
    assert (project.root / "a.png").read_bytes() == (project.root / "b.png").read_bytes()


def test_the_diff_goes_from_yellow_to_red_over_a_dim_backdrop(project):
    write_png(project.root / "a.png", [[0, 255, 0, 255] * 256])
    write_png(project.root / "b.png", [[each for x in range(256) for each in (x, 255, 0, 255)]])
    record = compare(project, "a.png", "b.png", status=1)["b.png"]
    (row,), _ = read_png(project.out / record["images"]["diff"])
    assert row[:4] == [75, 75, 75, 255] and set(row[4::4]) == {255} and set(row[6::4]) == {0}
    greens = row[5::4]
    assert greens == sorted(greens, reverse=True) and greens[0] > 200 and greens[-1] == 0


def test_tolerances_and_regions_apply_only_on_request(project):
    rows = [[100] * 40 for _ in range(10)]
    write_png(project.root / "a.png", rows)
    write_png(project.root / "wide.png", [[100 * 257] * 40] * 10, 16)
    rows[1][4], rows[7][20] = 103, 200
    write_png(project.root / "b.png", rows)
    project.run("compare", "a.png", "wide.png")
    for flags, status in [("--levels 3", 1), ("--outliers 1", 1), ("--levels 3 --outliers 1", 0),
                          ("--levels 2 --outliers 1", 1), ("--levels 3 --ignore 5,7,1,1", 0),
                          ("--levels 3 --ignore 6,7,99,1", 1), ("--ignore 0,0,99,99", 2),
                          ("--ignore 1,2", 2), ("--levels -1", 2)]:
        project.run("compare", "wide.png", "b.png", *flags.split(), status=status)


def test_folders_fail_on_added_missing_and_resized_until_approved(project):
    for name in "same", "sub/é resized", "missing":
        write_png(project.root / f"expected/{name}.png", picture())
    shutil.copytree(project.root / "expected", project.root / "actual")
    (project.root / "actual/missing.png").rename(project.root / "actual/added.PNG")
    write_png(project.root / "actual/sub/é resized.png", picture(width=5))
    assert get_statuses(compare(project, "expected", "actual", status=1)) == {
        "same.png": "pass", "sub/é resized.png": "fail", "missing.png": "fail", "added.PNG": "new"}
    project.run("approve")
    assert (project.root / "expected/missing.png").exists()
    project.run("approve", "--prune")
    assert len(compare(project, "expected", "actual")) == 3


def test_approve_refuses_files_that_changed_since(project):
    for seed, name in enumerate(["a.png", "b.png"]):
        write_png(project.root / name, picture(seed=seed))
    project.run("compare", "a.png", "b.png", status=1)
    write_png(project.root / "a.png", picture(seed=3))
    assert "changed since" in project.run("approve", status=2).stderr


def test_damage_anywhere_is_refused_and_never_passes(project):
    write_png(project.root / "whole.png", picture())
    whole, chance = (project.root / "whole.png").read_bytes(), random.Random(2)
    for i in range(60):
        at = chance.randrange(len(whole))
        flipped = whole[:at] + bytes([whole[at] ^ 1 << i % 8]) + whole[at + 1:]
        project.write(f"damaged/{i}.png", flipped if i % 2 else whole[:at])
    records = compare(project, "damaged", "damaged", status=2)
    assert all(record["causes"] == ["input"] for record in records.values())


def test_nothing_to_compare_is_exit_2(project):
    write_png(project.root / "a.png", picture())
    for pair in ["techniques", "techniques"], ["a.png", "techniques"], ["a.png", "none.png"]:
        project.run("compare", *pair, status=2)
