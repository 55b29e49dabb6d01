"""Links that JavaScript writes open, exactly, in JavaScript and in Python, and always will."""

import base64
import json
import subprocess
import zlib
from pathlib import Path

import numpy as np
import pytest

from lsq_helpers.live import Playground

DATA = Path(__file__).parents[1] / "data"
SAMPLES = json.loads((DATA / "playground-links-v2.json").read_text(encoding="utf-8"))
RUN = """
const { scenes, given } = JSON.parse(require("fs").readFileSync(0, "utf8"));
Promise.all(given.map(async (item) => {
  const link = item.points ? await L.encode(S.fromPlain(item), 0, scenes) : item;
  const found = await L.decode(link, scenes);
  return [link, typeof found === "string" ? found : S.toPlain(found)];
})).then((results) => console.log(JSON.stringify(results)));"""
SCENES = Playground.from_scene("outliers", controls="all").get_state()["_scenes"]


@pytest.fixture(scope="module")
def through_javascript(script_command):
    """For each scene or link given: the link, and what JavaScript reads from it."""
    modules = {"L": "figures/playground/link.js", "S": "figures/playground/scene.js"}
    script = script_command(modules, RUN)

    def run(*given, scenes=SCENES):
        text = json.dumps({"scenes": scenes, "given": given}).encode()
        done = subprocess.run(script, input=text, capture_output=True, check=True)
        return json.loads(done.stdout)

    return run


def scene_of(figure):
    return figure.get_state()["_scene"]


def edited(seed):
    rng = np.random.default_rng(seed)
    figure = Playground.from_scene(list(SCENES)[seed % 5], compare="hinge", ridge_lda=seed)
    rows = rng.integers(len(figure.points), size=90)  # with repeats, in any order
    rows = np.sort(rows) if seed % 2 else rows
    points = np.array(figure.points)[rows]
    points[rng.random(90) < 0.1] += rng.normal(size=2)
    with figure.hold_trait_notifications():
        figure.points, figure.labels = points, np.array(figure.labels)[rows]
    figure.number = seed % 4
    return scene_of(figure)


def test_any_edit_comes_back_exactly(through_javascript):
    scenes = [edited(seed) for seed in range(20)]
    for known in (SCENES, {}):
        results = through_javascript(*scenes, scenes=known)
        for scene, (link, read) in zip(scenes, results, strict=True):
            assert read == scene == scene_of(Playground.from_link(link))


def test_links_to_the_books_scenes_are_short(through_javascript):
    moved = scene_of(Playground.from_scene("outliers", distance=14))
    *whole, longer = (len(link) for link, _ in through_javascript(*SCENES.values(), moved))
    assert max(whole) < 100 and longer < 800


def test_the_samples_of_each_version_open_for_ever(through_javascript):
    results = through_javascript(*(sample["link"] for sample in SAMPLES))
    for sample, (_, read) in zip(SAMPLES, results, strict=True):
        for scene in (read, scene_of(Playground.from_link(sample["link"]))):
            # Weighted by position, so that the order counts too.
            rows = np.column_stack([scene["points"], scene["labels"], scene["outliers"]])
            np.testing.assert_allclose(np.arange(1, len(rows) + 1) @ rows, sample["sums"], 1e-12)
            assert {key: scene[key] for key in sample["settings"]} == sample["settings"]
    [[_, old]] = through_javascript((DATA / "playground-link-v1.txt").read_text("utf-8").strip())
    assert (old["points"][1], old["compare"]) == ([1 / 3, -1e-7], "logistic")


def test_a_good_checksum_over_a_bad_scene_is_refused(through_javascript):
    def link(**changes):
        text = json.dumps({"base": "outliers", "x": [], "y": []} | changes)
        payload = base64.urlsafe_b64encode(zlib.compress(text.encode())).decode().rstrip("=")
        return f"#lsq-v2-0-{zlib.crc32(f'v2-0-{payload}'.encode()):08x}-{payload}"

    assert through_javascript(link())[0][1] == SCENES["outliers"]
    assert "Playground page" in through_javascript(link(), scenes={})[0][1]
    faults = [{"steps": [s] * 120} for s in (0, -1, 2, 0.5)] + [{"labels": [0]}, {"ridge": None}]
    faults += [{"compare": "leastSquares"}, {"labels": [2] * 120}, {"padding": " " * 3_000_000}]
    for text, read in through_javascript(*(link(**fault) for fault in faults)):
        assert read == "does not hold a valid scene"
        with pytest.raises(ValueError, match="valid scene"):
            Playground.from_link(text)
