import pytest

from pbem.errors import PbemError
from pbem.marks import SIGNET
from pbem.resources import resource
from tests.harness import FIRST, GM, UWE, typed
from tests.rendering.papers import CODE, Sent, issue_of, letter, pdf_pages, printer


def override(home, name, text):
    (home / "templates").mkdir(exist_ok=True)
    (home / "templates" / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def test_overrides_come_and_go_without_a_restart(tmp_path):
    press = printer(issue_of([]), tmp_path)
    stock = press.mail(letter(attachments=True))
    override(tmp_path, "issue.txt.j2", "\ufeffNummer {{ issue.number }}\r\n")
    override(tmp_path, "issue.css", ".personal { color: #123456 }")
    override(tmp_path, "issue.typ", "Heft #json(bytes(sys.inputs.issue)).number")
    mail = Sent(press.mail(letter(attachments=True)))
    assert "\nNummer 1\n" in mail.text
    assert 'class="personal" style="color:#123456"' in mail.html
    assert pdf_pages(mail.files["spielblattchen-0001.pdf"]) == ["Heft 1"]
    for path in (tmp_path / "templates").iterdir():
        path.unlink()
    assert press.mail(letter(attachments=True)) == stock


@pytest.mark.parametrize(
    ("name", "text", "line", "reason"),
    [
        ("issue.txt.j2", "a\nb\n{% if %}\n", 3, "Expected an expression"),
        ("issue.txt.j2", "a\n{{ issue.numbr }}\n", 2, "numbr"),
        ("footer.txt.j2", "a\n{{ 1 // 0 }}\n", 2, "ZeroDivisionError"),
        ("letter.txt.j2", "a\n{{ _('{who}') | wrapped }}\n", 2, "who"),
        ("letter.html.j2", "a\n\n\n{% include 'gone.j2' %}\n", 4, "gone.j2"),
        ("blocks.html.j2", "\n{{ a | nofilter }}", 2, "nofilter"),
        ("issue.html.j2", "a\nGrüße".encode("latin-1"), 2, "UTF-8"),
        ("issue.css", "p { color: red }\nh1 { color: red\n", 2, "brace"),
        ("issue.typ", "a\n\n#unknown(1)\n", 3, "unknown variable"),
        ("site-page.html.j2", "{{ page.titel }}", 1, "titel"),
    ],
)
def test_a_faulty_override_is_named_with_its_line(tmp_path, name, text, line, reason):
    override(tmp_path, name, text)
    [fault] = printer(issue_of([]), tmp_path).check()
    assert fault.startswith(f"{tmp_path / 'templates' / name}, line {line}: ")
    assert reason in fault


def test_copies_of_our_templates_pass_the_check(tmp_path):
    for path in filter(lambda path: path.is_file(), resource("templates").iterdir()):
        override(tmp_path, path.name, path.read_bytes())
    assert printer(issue_of([]), tmp_path).check() == []


def test_the_check_points_out_a_misspelt_name(tmp_path):
    override(tmp_path, "isue.txt.j2", "")
    override(tmp_path, "logo.png", b"\x89PNG")
    assert printer(issue_of([]), tmp_path).check() == []
    [fault] = printer(issue_of([]), tmp_path).misnamed()
    assert fault.endswith("isue.txt.j2 replaces no template. Did you mean issue.txt.j2?")


def test_receipts_need_none_of_the_issues_templates(tmp_path):
    override(tmp_path, "issue.html.j2", "{% broken")
    press = printer(issue_of([]), tmp_path)
    with pytest.raises(PbemError, match=r"issue\.html\.j2, line 1"):
        press.mail(letter())
    assert "Hello Uwe," in Sent(press.mail(letter(issue=None))).text


def test_no_override_drops_the_code(tmp_path):
    override(tmp_path, "footer.txt.j2", "no newline")
    override(tmp_path, "mail.html.j2", "<div hidden>{{ personal }}{{ content }}<!-- left open")
    mail = Sent(printer(issue_of([]), tmp_path).mail(letter()))
    assert mail.text.endswith(f"no newline\n¦ {SIGNET} {CODE}\n")
    assert mail.html.endswith(f"¦ {SIGNET} {CODE}</p>\n</body></html>\n")
    assert "left open--></div>\n<p" in mail.html


def test_a_frame_without_the_personal_box_is_faulty(tmp_path):
    override(tmp_path, "mail.html.j2", "<p>Hi</p>{{ content }}")
    with pytest.raises(PbemError, match=r"mail\.html\.j2: it must print \{\{ personal \}\}"):
        printer(issue_of([]), tmp_path).mail(letter())


def test_a_zine_sends_nothing_broken_and_goes_on_once_it_is_mended(harness):
    harness.start()
    harness.pass_deadline()
    override(harness.home, "issue.txt.j2", "{{ oops }}")
    harness.reply(GM, "OK", harness.last(GM, "Draft"))
    with pytest.raises(PbemError, match=r"issue\.txt\.j2, line 1"):
        harness.tick()
    assert not [mail for mail in harness.mails(UWE) if "Issue 1" in mail.subject]
    harness.reply(UWE, typed(FIRST))
    for _ in range(2):
        with pytest.raises(PbemError):
            harness.tick()
    assert typed(FIRST[:4]) in harness.last(UWE, "Receipt").text.replace("  ", " ")
    [alarm] = [mail for mail in harness.mails(GM) if "needs your help" in mail.subject]
    assert "line 1: 'oops' is undefined" in alarm
    override(harness.home, "issue.txt.j2", "Mended {{ issue.number }}")
    harness.tick()
    assert "Mended 1" in harness.last(UWE, "Issue 1")
