import pytest

from pbem.lines import Origin
from tests.reading.mails import html, read, texts


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        ("<b>1</b><i>0</i>\n  5&nbsp;&#52;", ["10 5 4"]),
        ("a<br>b<div>c</div>d", ["a", "b", "c", "d"]),
        ("<pre>a\nb</pre><div style='white-space: pre-wrap'>c\nd</div>", ["a", "b", "c", "d"]),
        ("<table><tr><td>a<td><td>b<tr><th>c<td>d</table>", ["a\t\tb", "c\td"]),
        ("<table><tr><td><p>a</p></td>\n<td><div>b<br></div></td></tr></table>", ["a\tb"]),
        ("<table><tr><td><p>a</p><p>b</p></td></tr></table>", ["a", "b"]),
        ("<table><tr><td>a<br>b<td>c<br>d</table>", ["a", "b", "c", "d"]),
        ("a<div class=moz-forward-container>b</div>", ["a"]),
        ("<div>&amp;gt; a</div><div>b</div>", ["b"]),
        ("<ol start=3><li><p>8</p><li>5</ol><ul><li>4</ul>", ["3. 8", "4. 5", "4"]),
        ("<title>t</title><style>p{}</style><script>1<2</script><!-- x -->a", ["a"]),
        ("<a title='1>2'>a</a> < b <uwe@example.net>", ["a < b <uwe@example.net>"]),
        ("<div style='font-size:0'><p style='font-size:12px;opacity:0.9'>a</p></div>", ["a"]),
        ("<head><title/><style/></head>a", ["a"]),
        ("<p><s class=x>8<div>9</div></s></p>5", ["5"]),
        ("<html><body>a</body></html><html><body hidden>b</body></html>", ["a"]),
        pytest.param("<div>" * 3000 + "a", ["a"], id="deep"),
        ("5<s> 8 </s>7 <del>9</del>6", ["5 7 6"]),
        ("a<blockquote>b<blockquote>c</blockquote>d</blockquote>e", ["a", "e"]),
        ("<table><tr><td>a<blockquote>b</blockquote>c</td></tr></table>", ["a", "c"]),
        ("<div>&gt; a</div><div>b</div>", ["b"]),
    ],
)
def test_html_gives_the_lines_that_its_writer_saw(source, lines):
    assert texts(read(html(source))) == lines


@pytest.mark.parametrize(
    "markup",
    [
        "<strike>x</strike>",
        "<span style='TEXT-DECORATION: underline line-through'><b>x</b></span>",
        "<div hidden>x</div>",
        "<p style='color:red; visibility: hidden'>x</p>",
        "<span style='font-size:0px'>x</span>",
        "<div style='max-height:0;overflow:hidden'>x</div>",
        "<style>b{color:red} span.gone, #y {display:none}</style><span class=gone>x</span>",
        "<div>x\u0336</div>",
    ],
)
def test_hidden_and_struck_out_text_is_set_apart(markup):
    mail = read(html(f"{markup}a"))
    assert (texts(mail), texts(mail, Origin.HIDDEN)) == (["a"], ["x"])


def test_a_struck_out_row_leaves_the_others_neighbours():
    mail = read(html("<div>8</div><div><s>9</s></div><div>5</div>"))
    assert [line.text for line in mail.lines[1:]] == ["8", "5", "9"]


@pytest.mark.parametrize(
    "source",
    [
        "<p>a</p><p>b</p>",
        "a<br><br>b",
        "<div>a</div><div><br></div><div>b</div>",
        "<p class=MsoNormal>a</p><p class=MsoNormal>&nbsp;</p><p class=MsoNormal>b</p>",
    ],
)
def test_paragraphs_are_parted_by_an_empty_line(source):
    assert [line.text for line in read(html(source)).lines[1:4]] == ["a", "", "b"]
