"""Read the links that "Copy link" writes. Both versions are described in docs/formats.md."""

import base64
import json
import re
import zlib
from itertools import accumulate
from typing import Any

import numpy as np

from . import _cluster, _scene
from ._scene import SPELLED, Scene
from ._traits import MAX_SIZE, number, one_of

_RECORD = np.dtype([("point", "<f8", 2), ("flags", "u1")])
_MOST_BYTES = 2_000_000


def decode(link: str) -> Scene:
    """The scene in ``link``, which may be a whole address or only the part after its ``#``."""
    fragment = str(link).strip().rpartition("#")[2]
    if not fragment.startswith("lsq-"):
        raise ValueError("This is not a playground's link: it has no part starting '#lsq-'.")
    if (version := re.match(r"lsq-v(\d+)-", fragment)) and version[1] not in ("1", "2"):
        raise ValueError(f"The link has version {version[1]}; this package reads 1 and 2.")
    parts = re.fullmatch(r"lsq-(v[12])(-\d{1,4})-([0-9a-f]{8})(-[A-Za-z0-9_-]+)", fragment)
    if not parts or zlib.crc32("".join(parts.group(1, 2, 4)).encode()) != int(parts[3], 16):
        raise ValueError("The link has been cut or altered. Copy it again, whole.")
    try:
        payload = base64.urlsafe_b64decode(parts[4][1:] + "==")
        return _checked((_version_1 if parts[1] == "v1" else _version_2)(payload))
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError, zlib.error) as cause:
        raise ValueError(f"The link does not hold a valid scene: {cause}") from None


def _version_1(payload: bytes) -> Any:
    text, _, rows = payload.partition(b"\0")
    records = np.frombuffer(rows, dtype=_RECORD)
    labels, outliers = (records["flags"] & 127).tolist(), records["flags"] > 127
    return json.loads(text) | {"points": records["point"], "labels": labels, "outliers": outliers}


def _version_2(payload: bytes) -> Any:
    given = json.loads(zlib.decompressobj().decompress(payload, _MOST_BYTES))
    points = list(zip(given["x"], given["y"], strict=True))
    if "base" not in given:
        return given | {"points": points}
    base, own = _cluster.measured(_scene.make(*_scene.dataset(given["base"]))), points[::-1]
    steps, rows = given.get("steps", [1] * len(base["points"])), dict(enumerate(base["points"], 1))
    places = zip(steps, accumulate(steps), strict=True)
    return base | given | {"points": [rows[at] if step else own.pop() for step, at in places]}


def _checked(given: dict[str, Any]) -> Scene:
    classes, names, labels = given["classes"], given["axisNames"], given["labels"]
    if not 2 <= len(set(_scene.as_values(classes))) == len(classes) <= _scene.MAX_CLASSES:
        raise ValueError("it needs two to five different classes.")
    if not all(type(k) is int and 0 <= k < len(classes) for k in labels):
        raise ValueError("a point has no class.")
    if not isinstance(names, list) or [type(name) for name in names] != [str, str]:
        raise ValueError("it needs two axis names.")
    scene = _scene.make(given["points"], labels, given["outliers"], names)
    ridge, rivals = {**scene["ridge"], **given["ridge"]}, [SPELLED[key] for key in _scene.RIVALS]
    return {
        **scene,
        "labels": labels,
        "classes": classes,
        "distance": number(0)(given["distance"], "distance"),
        "direction": number(-MAX_SIZE)(given["direction"], "direction"),
        "features": one_of(_scene.FEATURES)(given["features"], "features"),
        "compare": one_of(rivals)(given.get("compare", rivals[0]), "compare"),
        "ridge": {key: number(0)(ridge[key], "ridge") for key in scene["ridge"]},
    }
