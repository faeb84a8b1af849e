"""No mail of ours orders anything when it comes back, however a mail program treats it."""

import re
import textwrap
from email.message import EmailMessage
from functools import cache
from html import unescape

import pytest

from pbem import document as d
from pbem.demo.servers import Servers
from pbem.office.interpret.understanding import understand
from pbem.reading import read_mail
from tests.harness import FIRST, SECOND, UWE, Clock, Harness, typed
from tests.rendering.papers import CODE, DATE, Sent, issue_of, letter, override, played, printer

LINEUP = typed(FIRST)
FILLER = "Der Trainer sagt dazu immer nur das eine, und zwar jeden Tag"
LOOKALIKES = [LINEUP, "HELP", "Status", "Presse: alles gelogen", "Ausgabe 3", "WIE ZULETZT", "OK"]


def lookalike_issue():
    """Every place that can hold a name or a person's text holds something like an order."""
    blocks = []
    for text in LOOKALIKES:
        row = d.ScoreRow(name=text, scores=FIRST)
        blocks += [
            *(d.Heading(text=text, level=level) for level in (1, 2, 3)),
            d.Paragraph(text=f"{text} gewinnt das Turnier."),
            d.Bullets(items=[text]),
            d.Specimen(lines=[text]),
            d.Callout(title=text, items=[text]),
            d.Table(head=[text, text], rows=[[text, text]]),
            d.ScoreCard(rows=[row, row], verdict=text, notes=[text]),
            d.Bracket(titles=[text], stages=[[d.Match(a=text, b=text, a_won=True, result=text)]]),
            d.Chart(title=text, steps=[1], traces=[d.Trace(name=text, values=[1])]),
        ]
    blocks.append(d.Table(head=["Boxer", *range(1, 13)], rows=[["Jürgen Jab", *FIRST]]))
    lines = [*LOOKALIKES, *(f"{FILLER} {text}" for text in LOOKALIKES)]
    story = d.Story(headline=LINEUP, paragraphs=[f"{FILLER} {LINEUP} {FILLER}"], weight=1)
    press = [d.Quote(text="\n".join(lines), by=text) for text in LOOKALIKES[:3]]
    return issue_of(blocks, story=story, press=press, editorial="\n".join(lines), rulings=lines)


@cache
def sent(which):
    if which == "lookalikes":
        return Sent(printer(lookalike_issue(), title="Status").mail(letter(subscriber=True)))
    issue, personal = played(8, 3)
    return Sent(printer(issue).mail(letter(personal["p0"], language=which, subscriber=True)))


def as_text(html, *, cell, columns):
    """As a mail program makes plain text of HTML."""
    html = re.sub(r"\s*\n\s*", " ", re.sub(r"(?s)<head.*</head>|<!--.*?-->", "", html))
    html = re.sub(r"</t[dh]>", cell, re.sub(r"<br>|</?(?:div|p|h\d|tr|table)\b[^>]*>", "\n", html))
    text = unescape(re.sub(r"<[^>]*>", "", html))
    lines = [line.strip() for line in text.split("\n") if line.strip()]
    return "\n".join(textwrap.fill(line, columns, break_on_hyphens=False) for line in lines)


RETURNS = {
    "text": lambda mail: ("plain", mail.text),
    "quoted text": lambda mail: ("plain", textwrap.indent(mail.text, "> ")),
    "HTML": lambda mail: ("html", mail.html),
    "quoted HTML": lambda mail: ("html", f'<blockquote type="cite">{mail.html}</blockquote>'),
    "a line a row": lambda mail: ("plain", as_text(mail.html, cell=" ", columns=9999)),
    "a line a cell": lambda mail: ("plain", as_text(mail.html, cell="\n", columns=9999)),
    "rewrapped rows": lambda mail: ("plain", as_text(mail.html, cell=" ", columns=72)),
    "rewrapped cells": lambda mail: ("plain", as_text(mail.html, cell="\n", columns=64)),
}


@pytest.fixture(scope="module")
def hear(tmp_path_factory):
    with Servers(Clock()) as servers:
        harness = Harness(tmp_path_factory.mktemp("zine"), servers, Clock())
        harness.enrol()
    tx = harness.zine.read()

    def hear(subtype, text):
        mail = EmailMessage()
        mail["From"], mail["Subject"] = UWE, "Re: Issue 1"
        mail.set_content(text, subtype=subtype)
        read = read_mail(mail.as_bytes())
        return read, understand(read, DATE, [*tx.games.values()], tx.members.at(UWE).id)

    return hear


def orders(heard):
    return [[*o.lineup] for claim in heard.claims for o in claim.finding.orders.values()]


@pytest.mark.parametrize("way", RETURNS)
@pytest.mark.parametrize("which", ["de", "en", "fr", "lookalikes"])
def test_an_issue_sent_back_orders_nothing_but_proves_its_reader(hear, which, way):
    mail, heard = hear(*RETURNS[way](sent(which)))
    assert (orders(heard), heard.commands, heard.press, heard.answer) == ([], [], [], None)
    assert mail.codes == (CODE,)
    if which != "lookalikes":
        assert heard.problems == []


# A careless GM's macros: each prints these values bare, one on a line.
CARELESS = {
    "heading": "[b.text]",
    "paragraph": "[b.text]",
    "bullets": "b.lines",
    "specimen": "b.lines",
    "callout": "[b.title] + b.lines",
    "quote": "(b.lines | default([b.text | default('')])) + [b.by]",
    "table": "b.rows | map('join', ' ') | list + b.rows[0]",
    "score_card": "[b.rows[0].scores | join(' '), b.verdict] + b.rows[0].scores",
    "bracket": "b.panels[0].titles",
    "chart": "[b.title]",
}


@pytest.fixture(scope="module")
def restyled(tmp_path_factory):
    home = tmp_path_factory.mktemp("restyled")
    for name, values in CARELESS.items():
        start = f"{{% macro {name}(b, links=none) %}}{{% for value in {values} %}}"
        end = "{% endfor %}{% endmacro %}"
        override(home, f"text_blocks/{name}.txt.j2", start + "{{ value }}\n" + end)
        override(home, f"html_blocks/{name}.html.j2", start + "<div>{{ value }}</div>" + end)
    return Sent(printer(lookalike_issue(), home).mail(letter()))


@pytest.mark.parametrize("way", RETURNS)
def test_restyled_blocks_sent_back_order_nothing(hear, restyled, way):
    assert f"\n¦ {LINEUP}\n" in restyled.text
    _mail, heard = hear(*RETURNS[way](restyled))
    assert (orders(heard), heard.commands, heard.press, heard.answer) == ([], [], [], None)


@pytest.mark.parametrize("way", ["text", "HTML"])
def test_a_restyled_form_can_still_be_filled_in(hear, tmp_path, way):
    macro = "{%% macro form(f) %%}%s{%% for line in f.lines %%}%s{%% endfor %%}{%% endmacro %%}"
    text = macro % ("{{ 'Coupon' | marked }}\n\n", "{{ line }}\n")
    override(tmp_path, "text_blocks/form.txt.j2", text)
    html = macro % ("<h4>{{ 'Coupon' | marked }}</h4>", "<p>{{ line }}</p>")
    override(tmp_path, "html_blocks/form.html.j2", html)
    mail = printer(issue_of([]), tmp_path).mail(letter([d.Form(lines=["Jürgen Jab: ___"])]))
    subtype, text = RETURNS[way](Sent(mail))
    assert "Coupon" in text
    _mail, heard = hear(subtype, text.replace("___", typed(SECOND)))
    assert orders(heard) == [SECOND]


@pytest.mark.parametrize("way", RETURNS)
def test_a_line_up_above_the_returned_issue_counts(hear, way):
    subtype, text = RETURNS[way](sent("de"))
    own = f"<p>{typed(SECOND)}</p>" if subtype == "html" else f"{typed(SECOND)}\n\n"
    _mail, heard = hear(subtype, own + text)
    assert orders(heard) == [SECOND]


@pytest.mark.parametrize("way", ["text", "HTML"])
def test_a_form_can_be_filled_in_where_it_stands(hear, way):
    body = [d.Specimen(lines=[f"{FILLER} {FILLER}"]), d.Form(lines=["Jürgen Jab: ___", "Gruß"])]
    subtype, text = RETURNS[way](Sent(printer(issue_of([])).mail(letter(body))))
    _mail, heard = hear(subtype, text.replace("___", typed(SECOND)))
    assert orders(heard) == [SECOND]
