"""What counts as a reference, where it leads, and where a displayed equation may break."""

import html
import re
from copy import copy

import pytest
from bs4 import BeautifulSoup

from tools.extension import references
from tools.lsq_kernel.tex import as_html


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("By (3.3) and (B.1).", ["equation 3.3", "equation B.1"]),
        ("(See Figure\n3.10.)", ["figure 3.10"]),
        ("Exercises 6.2, 6.3 and 7.1", ["exercise 6.2", "exercise 6.3", "exercise 7.1"]),
        ("chapters 1 to 3", ["chapter 1", "chapter 3"]),
        ("his (4.1) and (4.2)", ["equation Bishop 4.1", "equation Bishop 4.2"]),
        ("Bishop’s (4.1) is not (4.1)", ["equation Bishop 4.1", "equation 4.1"]),
        ("This (4.1)", ["equation 4.1"]),
        ("his figure 4.4, his exercise 4.2, chapter 4 of his book", []),
        ("an error (0.25), f(1.5), the point (1.5, 2.5), section (4.1.3)", []),
    ],
)
def test_what_is_a_reference(text, names):
    assert [name for *_, name in references.references(text)] == names


def test_each_link_leads_to_what_bears_its_number(built):
    followed = set()
    for name, page in built.items():
        for link in page.select("a.lsq-reference"):
            file, anchor = link["href"].split("#")
            place = built[file.removesuffix(".html") or name].find(id=anchor)
            kind = anchor.partition("-")[0]
            if kind == "equation":
                label = place.select_one(".lsq-number")
                assert BeautifulSoup(link["data-preview"], "html.parser").text == place.text
            elif kind == "figure":
                assert place.find_next_sibling().select(".lsq-picture")
                label = place.find_next(class_="lsq-caption").strong
            else:
                label = place.find(["h1", "h3"])
            number = re.compile(r"(?:[A-Z]\.)?\d+(?:\.\d+)?")
            assert number.search(label.get_text())[0] == number.search(link.get_text())[0]
            followed.add(kind)
    assert {"equation", "figure", "exercise"} <= followed


def test_no_reference_is_left_as_plain_text(built):
    for name, page in built.items():
        article = copy(page.article)
        for other in article.select("a, pre, svg, script, .math, .lsq-number, h1, h2, h3"):
            other.replace_with("·")
        for caption in article.select(".lsq-caption"):
            caption.strong.extract()
        text = " ".join(article.get_text().split())
        text = re.sub(r"(\b[Hh]is|Bishop’s) ((\([\d.]+\)|·)(,| and| to)? ?)+", "", text)
        assert not re.findall(r"(?:Figure |Exercise | \()[1-9]\.\d+", text), name


def pieces(tex):
    shown = html.unescape(as_html(tex))
    return [piece.strip() for piece in re.findall(r"\\\(\\displaystyle (?:\{\})?(.*?)\\\)", shown)]


LONG = r"\mathbf{X}^\top\mathbf{X}\mathbf{W}\mathbf{B}"


@pytest.mark.parametrize(
    "expected",
    [
        [LONG, f"= {LONG}", f"+ {LONG}"],
        [rf"\left( {LONG} - T \right)", f"= -{LONG}"],
        [rf"\sum_{{n=1}}^N \| {LONG} - T \|", rf"= \bigl[ {LONG} + T \bigr]"],
        [rf"\lVert {LONG} - T \rVert", rf"= \operatorname{{Tr}}\{{ {LONG} + T \}}"],
    ],
)
def test_a_display_breaks_only_outside_brackets(expected):
    assert pieces(" ".join(expected)) == expected


def test_an_aligned_block_stays_whole_and_its_number_stands_outside():
    tex = rf"\begin{{aligned}} a &= {LONG} \\ &= {LONG} \end{{aligned}}"
    shown = html.unescape(as_html(tex + r" \tag{3.3}"))
    assert shown.endswith(rf'\[{tex}\]</div><span class="lsq-number">(3.3)</span>')
