"""How the page marks a number as people type it."""

import json
import subprocess

RIGHT, WRONG, OPEN = "right", "wrong", "open"
CASES = [
    *[(typed, 2 / 5, RIGHT) for typed in ["0.4", "2/5", "0,4", ".4", " 4 / 10 ", "+0.40", "40%"]],
    *[(typed, 2 / 5, RIGHT) for typed in ["4e-1", "⅖", "0.8/2", "-2/-5", "０．４", "(2/5)"]],
    *[(typed, -3 / 2, RIGHT) for typed in ["-1.5", "−3/2", "- 1 1/2", "-1½", "-(3/2)", "3/(-2)"]],
    *[(typed, 2 / 3, RIGHT) for typed in ["0.67", "0.66", "0,667", "0.6666666666666666", "67%"]],
    *[(typed, 0, RIGHT) for typed in ["0", "-0", "0.0", "0/7"]],
    *[(typed, 2 / 3, WRONG) for typed in ["1", "0.68", "0.660", "3/2", "-2/3", "0.5", "67/100"]],
    *[(typed, 1 / 4, WRONG) for typed in ["0.24", "0.26", "0.251", "0", "25"]],
    *[(typed, 12, WRONG) for typed in ["1e1", "1/2", "1,2"]],
    ("0.7", 2 / 3, OPEN),
    ("0.07", 1 / 15, OPEN),
    ("0.067", 1 / 15, RIGHT),
    *[
        (typed, 12, OPEN)
        for typed in ["", "1 2", "12x", "1/0", "1.2.3", "0x0c", "1²", "1e999", "-"]
    ],
]
RUN = """
const part = { choices: [], slips: [], hint: "", within: 0 };
const cases = JSON.parse(require("fs").readFileSync(0, "utf8"));
const verdict = ([typed, wanted]) => M.mark({ ...part, answer: [wanted] }, [typed]).verdict;
console.log(JSON.stringify(cases.map(verdict)));"""


def test_numbers_are_read_and_marked(script_command):
    command = script_command({"M": "practice/marking.js"}, RUN)
    done = subprocess.run(command, input=json.dumps(CASES).encode(), capture_output=True)
    verdicts = json.loads(done.stdout)
    assert [(*case[:2], verdict) for case, verdict in zip(CASES, verdicts, strict=True)] == CASES
