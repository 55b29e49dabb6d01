"""The pad's side of the checker. It needs no numpy, so it starts sooner than the kernel."""

import json
from collections.abc import Callable

from lsq_checker import stages


def check(request: str, send: Callable[[str], object]) -> str:
    """Send the reports on a derivation that ``request`` wants. All is JSON; see pad/checking.js."""
    job = json.loads(request)
    for report in stages(job["text"], **job["task"]):
        if report["stage"] in job["stages"]:
            send(json.dumps({"report": report}))
        if report["stage"] == job["stages"][-1]:
            break
    return "{}"
