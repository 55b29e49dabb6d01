"""Tables as people save them give the same points, or a message that names the cause."""

import base64
import json
import subprocess

import pytest

RUN = """
for (const line of require("fs").readFileSync(0, "utf8").trim().split("\\n")) {
  const { bytes, mark } = JSON.parse(line);
  try {
    const table = T.readTable(T.decode(Buffer.from(bytes, "base64")));
    const choice = { ...T.chooseColumns(table), mark };
    const { points, omitted, counts } = P.readPoints(table, choice);
    const data = P.sceneData(table, choice, points, counts.map(([label]) => label));
    const rows = data.labels.map((k, n) => [data.x[n], data.y[n], data.classes[k]]);
    console.log(JSON.stringify({ rows, names: data.axisNames, said: P.account(omitted) }));
  } catch (cause) {
    console.log(JSON.stringify({ said: cause.message }));
  }
}"""
HEAD = ["größe", "mass", "species"]
ROWS = [[1.5, 2100, "Adélie"], [-0.25, 3, "Gentoo"], [1234.5, 40, "Adélie"], [7, 0.125, "Gentoo"]]
BODY = "".join(f"{a},{b},{c}\n" for a, b, c in ROWS)
CLEAN = f"{','.join(HEAD)}\n{BODY}"
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


def each_line(text, form):
    return "".join(form.format(line, n - 1) + "\n" for n, line in enumerate(text.splitlines()))


@pytest.fixture(scope="module")
def read(script_command):
    modules = {"T": "tables/table.js", "P": "tables/points.js"}
    script = script_command(modules, RUN)

    def run(*files, mark=None):
        contents = [file.encode() if isinstance(file, str) else file for file in files]
        requests = [{"bytes": base64.b64encode(file).decode(), "mark": mark} for file in contents]
        lines = "\n".join(map(json.dumps, requests)).encode()
        done = subprocess.run(script, input=lines, capture_output=True, check=True)
        return [json.loads(line) for line in done.stdout.splitlines()]

    return run


def test_files_as_people_save_them_give_the_same_points(read):
    files = {
        "clean": CLEAN,
        "semicolons and decimal commas": EUROPEAN,
        "with more text than numbers": each_line(EUROPEAN, "{};a;b;c;d"),
        "tabs": CLEAN.replace(",", "\t"),
        "tabs and decimal commas": EUROPEAN.replace(";", "\t"),
        "Windows": CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        "mixed line ends": CLEAN.replace("\n", "\r\n", 2),
        "UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
        "code page": CLEAN.encode("cp1252"),
        "title": f"Birds, 2024\n\n{CLEAN}",
        "title from a spreadsheet": f"Birds;;\n;;\n{EUROPEAN};;\n",
        "separator line": f"sep=;\n{EUROPEAN}",
        "padded": CLEAN.replace(",", " , ").replace("Gentoo", '"Gentoo" '),
        "thousands": CLEAN.replace("1234", '"1,234').replace(".5,40", '.5",40'),
        "minus sign": CLEAN.replace("-", "−"),
        "trailing commas": each_line(CLEAN, "{},"),
        "row numbers from pandas": each_line(CLEAN, "{1},{0}").removeprefix("-1"),
        "row names from R": each_line(CLEAN, "r{1},{0}").removeprefix("r-1,"),
    }
    expected = {"rows": ROWS, "names": HEAD[:2], "said": "No row was left out."}
    assert dict(zip(files, read(*files.values()), strict=True)) == dict.fromkeys(files, expected)


def test_with_no_header_the_first_row_is_a_point(read):
    for found in read(BODY, f"Birds\n{BODY}", EUROPEAN.partition("\n")[2]):
        assert (found["rows"], found["names"]) == (ROWS, ["column 1", "column 2"])


def test_rows_that_are_left_out_are_counted_with_the_reason(read):
    faulty = "cm,g,\nNA,1,Gentoo\n?,2,Gentoo\n1,2,\n1,5,2,5,Gentoo\n"
    [found] = read(CLEAN.replace("\n", f"\n{faulty}", 1))
    assert (found["rows"], found["names"]) == (ROWS, HEAD[:2])
    assert found["said"] == (
        "5 rows were left out: 2 with no value for “größe” (first in row 3); 1 with no number "
        "that can be drawn for “größe” (row 2: “cm”); 1 with no label (row 5); "
        "1 with more than the table's 3 cells (row 6)."
    )


def test_the_likeliest_label_column_is_found(read):
    cases = {
        "1,5.1,3.5\n1,4.9,3.1\n2,6.2,2.2\n": [5.1, 3.5, 1],
        "name,a,b,kind\nAl,1,2,x\nBo,3,4,y\nCy,5,6,x\n": [1, 2, "x"],
        "id,species,a,b,sex\n1,p,7,2,f\n2,q,3,4,m\n3,p,5,6,m\n": [7, 2, "p"],
        "a,b,y\n.5,2,0\n3,4,1.0\n5,6,1\n": [0.5, 2, "0"],
    }
    assert [found["rows"][0] for found in read(*cases)] == list(cases.values())


def test_what_cannot_be_drawn_names_the_cause(read):
    unsure = "a\tb\tc\n1,234\t5\tx\n2,500\t6\ty\n"
    cases = {
        "": "empty",
        "a,b\n1,2\n3,4\n": "it has 2 in all",
        "a,b,c\n$1,2,x\n$3,4,y\n": "“$1” is not a plain number",
        'a,b,c\n1,2,"x\n3,4,y\n': "quotation mark in row 2",
        "PK\3\4\0\0": "save it as CSV",
        unsure: "“1,234” in row 2 could be 1234 or 1.234",
        "".join(f"1,2,n{n}\n" for n in range(60)): "60 different values",
        "1,2,a\n" * 20_001: "20,001 points",
        "1,2,a\n" * 100_001: "over 100,000 rows",
    }
    for found, words in zip(read(*cases), cases.values(), strict=True):
        assert "rows" not in found and words in found["said"]
    assert read(unsure, mark=",")[0]["rows"] == [[1.234, 5, "x"], [2.5, 6, "y"]]
