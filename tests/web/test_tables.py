"""Tables as people save them give the same points, or a message that names the cause."""

import base64
import json
import subprocess

import pytest

RUN = """
for (const line of require("fs").readFileSync(0, "utf8").trim().split("\\n")) {
  const { bytes, mark } = JSON.parse(line);
  const { scene, words } = R.read(B.decode(Buffer.from(bytes, "base64")), { mark });
  const rows = scene?.labels.map((k, n) => [scene.x[n], scene.y[n], scene.classes[k]]);
  const said = words.replace(/^.* points in \\d class(es)?. | The lines above.*/g, "");
  console.log(JSON.stringify({ rows, names: scene?.axisNames, said }));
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
    modules = {"B": "tables/rows.js", "R": "tables/reading.js"}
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
        "many titles": "".join(f"# note {n}\n" for n in range(12)) + EUROPEAN,
        "a title with quotes": f'"Run 2" of the birds\n5" beaks\n{CLEAN}',
        "a title with commas": f"Birds, beaks, and weights\nby A, B, C, D and E\n{CLEAN}",
        "spaces": each_line(CLEAN.replace(",", "   "), "  {} "),
        "spaces and decimal commas": EUROPEAN.replace(";", " "),
        "bars": CLEAN.replace(",", "|"),
        "bars inside": each_line(CLEAN, "{},a|b|c|d"),
        "two counters": "rownames,Bird ID," + each_line(CLEAN, "{1},7{1}9,{0}").partition("9,")[2],
        "separator line": f"sep=;\n{EUROPEAN}",
        "padded": CLEAN.replace(",", " , ").replace("Gentoo", '"Gentoo" '),
        "thousands": CLEAN.replace("1234", '"1,234').replace(".5,40", '.5",40'),
        "minus sign": CLEAN.replace("-", "−"),
        "trailing commas": each_line(CLEAN, "{},"),
        "row numbers from pandas": each_line(CLEAN, "{1},{0}").removeprefix("-1"),
        "labels with no name": CLEAN.replace(",species", ""),
        "row names from R": each_line(CLEAN, "r{1},{0}").removeprefix("r-1,"),
    }
    expected = {"rows": ROWS, "names": HEAD[:2], "said": "No row was left out."}
    assert dict(zip(files, read(*files.values()), strict=True)) == dict.fromkeys(files, expected)


def test_with_no_header_the_first_row_is_a_point(read):
    for found in read(BODY, f"Birds\n{BODY}", EUROPEAN.partition("\n")[2]):
        assert (found["rows"], found["names"]) == (ROWS, ["column 1", "column 2"])


def test_a_first_point_with_a_bad_cell_is_no_header(read):
    named, bare = read(CLEAN.replace("1.5", "#DIV/0!"), BODY.replace("1.5", "inf"))
    assert (named["rows"], named["names"]) == (ROWS[1:], HEAD[:2])
    assert (bare["rows"], bare["names"]) == (ROWS[1:], ["column 1", "column 2"])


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
        "a,b,type_a,ill\n" + "".join(f"{n}.5,2.5,{n // 2},{n % 2}\n" for n in range(40)): [
            *(0.5, 2.5, "0")
        ],
        "a,b,y\n.5,2,0\n3,4,1.0\n5,6,1\n": [0.5, 2, "0"],
    }
    assert [found["rows"][0] for found in read(*cases)] == list(cases.values())


@pytest.mark.parametrize("labels", [["+", "-"], ["None", "Mild"], ["EU", "NA"], ["?", "yes"]])
def test_among_words_no_label_is_taken_for_a_gap(read, labels):
    rows = [[n + 0.5, n % 3, labels[n % 2]] for n in range(6)]
    [found] = read("".join(f"{a},{b},{c}\n" for a, b, c in rows))
    assert found["rows"] == rows


def test_among_numbers_such_a_label_is_a_gap(read):
    [found] = read("a,b,y\n1.5,2,1\n3,4,2\n5,6,NA\n7,8,1\n")
    assert found["said"] == "1 row was left out: 1 with no label (row 4)."


@pytest.mark.parametrize("labels", [["Iris setosa", "Iris virginica"], ["Rio de Janeiro", "Oslo"]])
def test_a_last_label_may_have_the_spaces_that_part_the_columns(read, labels):
    rows = [[n + 0.5, n % 3, labels[n % 2]] for n in range(6)]
    [found] = read("x  y  kind\n" + "".join(f"{a}  {b}  {c}\n" for a, b, c in rows))
    assert (found["rows"], found["names"]) == (rows, ["x", "y"])


def test_a_header_of_numbers_is_no_point(read):
    words = "".join(f"{n}.5,{n % 3}.25,{'ab'[n % 2]}\n" for n in range(6))
    digits = words.replace("a", "0").replace("b", "1")
    files = f"1990,2000,kind\n{words}", f"0,1,2\n{words}", f"0,1,2\n{digits}", f"1,2,a\n{words}"
    assert [(len(found["rows"]), found["names"][0]) for found in read(*files)] == [
        *[(6, "1990"), (6, "0"), (6, "0")],
        (7, "column 1"),
    ]


def test_percent_and_currency_cells_are_numbers_but_units_are_not_mixed(read):
    dollars, euros = read(
        'a,b,c\n5%,"$2,500",x\n-7.5 %,-$3,y\n9%,"($1,000)",x\n0.5,$4,y\n1%,£4,y\n',
        "a;b;c\n5,5%;1.250,50 €;x\n7%;3 €;y\n",
    )
    assert dollars["rows"] == [[5, 2500, "x"], [-7.5, -3, "y"], [9, -1000, "x"]]
    assert "another unit for “a” (row 5: “0.5”); 1 with another unit for “b”" in dollars["said"]
    assert euros["rows"] == [[5.5, 1250.5, "x"], [7, 3, "y"]]


def test_valid_utf8_is_never_taken_for_a_code_page(read):
    body = "".join(f"{n}.5,{n % 4},the {'hen' if n % 2 else 'fox'}\n" for n in range(40))
    names = ["angle °", "µm", "£"]
    assert [found["names"][0] for found in read(*(f"{n},h,k\n{body}" for n in names))] == names


def test_what_cannot_be_drawn_names_the_cause(read):
    unsure = "a\tb\tc\n1,234\t5\tx\n2,500\t6\ty\n"
    cases = {
        "": "empty",
        "a,b\n1,2\n3,4\n": "it has 2 in all",
        "a,b,c\n1 kg,2,x\n3 kg,4,y\n": "“1 kg” is not a plain number",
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
