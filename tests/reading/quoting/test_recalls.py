import pytest

from pbem.lines import Origin
from tests.reading.mails import ORDER, html, read, texts

MARK = "X-CallingTelephoneNumber: IPM.Note"


@pytest.mark.parametrize("headers", [[], [MARK]])
@pytest.mark.parametrize("recalled", [ORDER, "WIE ZULETZT", f"Jürgen Jab: {ORDER}"])
@pytest.mark.parametrize(
    ("prefix", "sentence"),
    [
        ("Recall:", 'Ulmer, Uwe would like to recall the message, "{}".'),
        ("[EXTERN] Rückruf:", "Uwe Ulmer möchte die Nachricht\n„{}“ zurückrufen."),
        ("Rappel :", "Uwe souhaite rappeler le message « {} »."),
        ("撤回:", "Uwe 将撤回邮件“{}”。"),
    ],
)
def test_only_the_wish_to_recall_is_new(prefix, sentence, recalled, headers):
    for body in (sentence.format(recalled), html(sentence.format(recalled))):
        mail = read(body, *headers, subject=f"{prefix} {recalled}")
        assert "Uwe" in texts(mail)[0]
        assert recalled not in " ".join(texts(mail) + texts(mail, Origin.OLD))


def test_a_notice_of_unknown_form_has_no_new_text():
    assert texts(read(f"Takaisin {ORDER}", MARK, subject=f"Peruuta {ORDER}")) == []


@pytest.mark.parametrize("body", [f'Hier für "Jab" {ORDER}', f'Mein Zug für "Jab":\n\n{ORDER}'])
def test_a_person_may_repeat_his_subject(body):
    assert texts(read(body, subject="Zug: Jab")) == ["Zug: Jab", *body.split("\n\n")]
