import html
import re
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from codecorpora.builders.conala.bodies import question_columns
from codecorpora.builders.conala.marked_up import split_marked_up
from codecorpora.builders.conala.modalities import split_html
from codecorpora.builders.conala.question import Question
from codecorpora.errors import InputError

BRACKETS = {"text": "{}", "inline_code": "[{}]", "code_block": "«{}»"}


def pieces(body):
    """Each span's kind and text, once it is sure that they tile the body."""
    text, ends, kinds = body
    edges = list(pairwise([0, *ends]))
    assert all(start < end for start, end in edges)
    assert [0, *ends][-1] == len(text)
    assert ("text", "text") not in pairwise(kinds)
    return [(kind, text[start:end]) for kind, (start, end) in zip(kinds, edges, strict=True)]


def shown(body):
    return "".join(BRACKETS[kind].format(text) for kind, text in pieces(body))


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("", ""),
        ("  bare &amp; <b>bold</b>er", "  bare & bolder"),
        ("<p>use <code>a &lt; b</code>.</p>\n", "use [a < b].\n"),
        ("<p>a</p><pre><code>  x\r\n\ty\n</code></pre><p>b</p>", "a\n«  x\n\ty\n»b"),
        ("<pre>\n<b>a</b><br><br>b<code>c</code></pre>d", "«\na\n\nbc»\nd"),
        ("<pre>a</pre><pre>b</pre>", "«a»\n«b»"),
        ("<code>a</code><code>b</code> <code>c</code><code></code>!", "[a][b] [c]!"),
        ("<code>a<pre>b</pre></code>", "[a\n]«b»"),
        ("<ul><li>a</li><li><p>b</p></li>\n</ul>c<br>d<br>\ne<hr/>f", "a\nb\nc\nd\ne\nf"),
        ("<table><tr><th>a</th><td>b</td></tr><tr><td>c</td></tr></table>", "a\nb\nc"),
        ("<p>a<!-- language: c -->b</p></body></html><p>c</p>", "ab\nc"),
        ('<meta charset="latin-1"><p>é 😀 <code>😀</code></p>', "é 😀 [😀]"),
        ('<p><img src="a.png"></p>', ""),
    ],
)
def test_html(markup, expected):
    assert shown(split_html(markup)) == expected


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("<p> with <code> a <p>  or <code> b <p> .\n", "with [a] or [b].\n"),
        ("<p> see ( <a> this <p> ), <em> not <p>  that", "see (this), not that"),
        ("<p> try\n<code_block>   x\n\n<p> then", "try\n«  x\n»\nthen"),
        ("<code_block> <console_in> 1\n<console_out> 1\n", "«>>> 1\n1\n»"),
        ("<code_block> <console_in> if x:\n<console_out>   y", "«>>> if x:\n...   y»"),
        ("<code> [1, <console_out>]\n<p> more", "[[1, ...]]\nmore"),
        ("<code_block> in <module>\n <td> a\n", "«in <module>\n <td> a\n»"),
    ],
)
def test_marked_up(markup, expected):
    assert shown(split_marked_up(markup)) == expected


typed = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0\r"), min_size=1) | (
    st.sampled_from([" ", "\n", "  x\n", "<p>", "&amp;", "</html>", "😀"])
)


def leaf(template, kind):
    return typed.map(lambda text: (template.format(html.escape(text)), [(kind, text)]))


def element(tag_and_children):
    tag, children = tag_and_children
    inner = "".join(markup for markup, _ in children)
    return f"<{tag}>{inner}</{tag}>", [*leaves for _, leaves in children]


CONTAINERS = st.sampled_from(["p", "li", "ul", "blockquote", "em", "a", "h2", "td"])
posts = st.recursive(
    leaf("{}", "text")
    | leaf("<code>{}</code>", "inline_code")
    | leaf("<pre><code>{}</code></pre>", "code_block"),
    lambda children: st.tuples(CONTAINERS, st.lists(children, max_size=4)).map(element),
    max_leaves=12,
)


@settings(max_examples=200)
@given(posts)
def test_no_character_is_lost_and_code_is_as_typed(post):
    markup, leaves = post
    body = split_html(markup)
    assert re.fullmatch("\n?".join(re.escape(text) for _, text in leaves), body[0])
    assert [p for p in pieces(body) if p[0] != "text"] == [p for p in leaves if p[0] != "text"]


@given(st.lists(st.sampled_from(["p", "li", "td", "h1", "pre", "div", "blockquote"]), min_size=1))
def test_blocks_never_glue_words(tags):
    markup = "w".join(f"<{tag}>w</{tag}>" for tag in tags)
    assert split_html(markup)[0].split() == ["w"] * (2 * len(tags) - 1)


TAGS = ["p", "pre", "code", "code_block", "li", "br", "html", "head", "body", "table", "frameset"]
soup = st.lists(
    st.sampled_from([*(f"<{tag}>" for tag in TAGS), *(f"</{tag}>" for tag in TAGS)])
    | st.sampled_from([" ", "\n", "\r\n", "\0", "é", "é ", "<console_in>", "<console_out> "])
).map("".join)


@settings(max_examples=300)
@given(soup)
def test_tag_soup_is_tiled_and_keeps_its_letters(markup):
    for split in (split_html, split_marked_up):
        assert "".join(text for _, text in pieces(split(markup))).count("é") == markup.count("é")


@given(
    st.lists(st.tuples(st.sampled_from(["p", "code", "code_block"]), st.text("ab(. ", min_size=1)))
)
def test_marked_up_code_comes_back(nodes):
    nodes = [(tag, f"x{text}x") for tag, text in nodes]
    body = split_marked_up(" ".join(f"<{tag}> {text}" for tag, text in nodes))
    code = [text for kind, text in pieces(body) if kind != "text"]
    assert code == [text for tag, text in nodes if tag != "p"]


def test_spans_of_each_body_start_at_zero():
    markups = ["a<code>😀</code>", "", "<pre>b</pre>", ""]
    table = question_columns([Question(1, markup) for markup in markups])["questions"]
    spans = [[tuple(span.values()) for span in row] for row in table["spans"].to_pylist()]
    assert spans == [[(0, 1, "text"), (1, 2, "inline_code")], [], [(0, 1, "code_block")], []]


@pytest.mark.parametrize("depth", [201, 300, 100_000])
def test_deep_nesting_is_refused_and_not_cut_short(depth):
    with pytest.raises(InputError, match=r"question 7 is nested over 200"):
        question_columns([Question(7, "<blockquote>" * depth + "a")])


def test_a_huge_tag_is_refused():
    with pytest.raises(InputError, match="question 7 has a tag of over 50,000"):
        question_columns([Question(7, f"<p {' '.join(f'a{n}' for n in range(100_000))}>a")])
