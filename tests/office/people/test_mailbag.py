"""What the zine does not understand reaches the GM, and his answer reaches the writer."""

import random

import pytest

from pbem.letter import LetterKind
from pbem.marks import CODE
from pbem.office.maintenance import erase
from tests.harness import ERNA, FIRST, GM, OTTO, ROSTER, SECOND, UWE, typed
from tests.messages import Message

RITA, STRANGER = "rita@example.com", "neu@example.com"
COMPLAINT = "In Nr. 5 ist meine Aufstellung falsch abgedruckt, bitte melde dich."


@pytest.fixture
def zine(harness):
    return harness.start()


def mailbag(zine):
    return zine.mails(GM, LetterKind.PASSED_ON)


def chat(zine, sender, text):
    return zine.ask(sender, f"{text}\n\n{typed(FIRST)}", zine.last(sender, LetterKind.WELCOME))


def test_text_beside_an_order_goes_to_the_gm_in_one_mail_a_day(zine):
    receipt = chat(zine, UWE, COMPLAINT)
    assert receipt.says(Message.PASSED_ON) and COMPLAINT in receipt
    chat(zine, ERNA, "Wann ist Sommerpause.")
    chat(zine, OTTO, "Grüß deine Frau von mir.")
    [first] = mailbag(zine)
    assert COMPLAINT in first and typed(FIRST) not in first
    zine.clock.skip(days=1)
    zine.tick()
    _, second = mailbag(zine)
    assert "Sommerpause" in second and "deine Frau" in second and COMPLAINT not in second


def test_a_greeting_and_a_sign_off_are_nothing_for_the_gm(zine):
    zine.ask(UWE, f"Hallo Gerd,\n\n{typed(FIRST)}\n\nViele Grüße\nUwe")
    assert mailbag(zine) == []


def test_the_gms_reply_brings_the_writer_only_his_new_text(zine):
    zine.ask(UWE, COMPLAINT)
    [question] = mailbag(zine)
    code = CODE.findall(question.text)[-1]
    assert zine.ask(GM, f"Hallo Uwe,\n\ndas tut mir leid. {code}\n\nGerd").says(Message.GOES_TO)
    answer = zine.last(UWE, LetterKind.GM_ANSWER)
    assert "Hallo Uwe, das tut mir leid. Gerd" in answer and COMPLAINT not in answer
    assert not set(CODE.findall(question.text)) & set(CODE.findall(answer.text + answer.id))


def test_a_talk_between_writer_and_gm_is_no_mail_loop(zine):
    zine.ask(UWE, COMPLAINT)
    for turn in range(5):
        zine.ask(GM, f"Antwort {'a' * turn}", mailbag(zine)[-1])
        zine.ask(UWE, f"Nachfrage {'a' * turn}", zine.last(UWE, LetterKind.GM_ANSWER))
    assert len(mailbag(zine)) == 6 and not zine.mails(GM, LetterKind.LOOP_STOPPED)


def test_each_item_of_several_can_be_answered(zine):
    for sender in (OTTO, UWE, ERNA):
        chat(zine, sender, f"Eine Frage von {sender[:3]}.")
    zine.clock.skip(days=1)
    zine.tick()
    digest = mailbag(zine)[-1]
    assert zine.ask(GM, "Gute Frage!", digest).says(Message.SEVERAL_ITEMS)
    receipt = zine.ask(GM, "AN 2: Für dich, Uwe.\n\nTO Erna: Für sie.\n\nTO 99: Ins Leere.", digest)
    assert receipt.says(Message.NO_SUCH_ITEM)
    [to_uwe], [to_erna] = (zine.mails(one, LetterKind.GM_ANSWER) for one in (UWE, ERNA))
    assert "Für dich" in to_uwe and "Für sie" not in to_uwe and "Für sie" in to_erna
    assert zine.mails(OTTO, LetterKind.GM_ANSWER) == []


@pytest.mark.parametrize("meant", ["SEND", "EXECUTE"])
def test_a_reply_with_a_command_does_nothing_until_he_says_which(zine, meant):
    zine.ask(UWE, "Wie geht es im Sommer weiter?")
    assert zine.ask(GM, "Da ist\nPause").says(Message.ANSWER_HOLDS_COMMAND)
    assert zine.ask(GM, "Hm?").says(Message.ANSWER_HOLDS_COMMAND)
    assert zine.status()["phase"] == "open" and not zine.mails(UWE, LetterKind.GM_ANSWER)
    zine.ask(GM, meant)
    assert (zine.status()["phase"] == "paused") == (meant == "EXECUTE")
    assert len(zine.mails(UWE, LetterKind.GM_ANSWER)) == (meant == "SEND")


def test_a_reply_to_the_mailbag_never_approves(zine):
    zine.pass_deadline()
    draft_code = CODE.findall(zine.last(GM, LetterKind.DRAFT).id)[0]
    zine.ask(UWE, "Darf ich noch?")
    zine.ask(GM, f"OK\n\n{draft_code}")
    assert zine.ask(GM, "EXECUTE").says(Message.REPLY_TO_THE_DRAFT)
    assert zine.status()["phase"] == "draft"


def test_the_draft_lists_what_he_has_not_been_sent(zine):
    zine.clock.now = zine.zine.read().round.deadline
    zine.clock.skip(hours=-1)
    chat(zine, ERNA, "Schon geschickt.")
    chat(zine, UWE, COMPLAINT)
    zine.pass_deadline()
    draft = zine.last(GM, LetterKind.DRAFT)
    assert COMPLAINT in draft and "Schon geschickt." not in draft
    zine.ask(GM, "TO 2: Ich rufe an.", draft)
    assert "Ich rufe an." in zine.last(UWE, LetterKind.GM_ANSWER)
    zine.approve()
    zine.clock.skip(days=2)
    zine.tick()
    assert len(mailbag(zine)) == 1 and COMPLAINT not in zine.issue(ERNA, 1)


def test_a_gm_who_plays_reads_a_rivals_talk_only_after_closing(harness):
    harness.configure(gm_plays=True)
    zine = harness.start(f"{ROSTER}{GM},Hans,,Boss Baby\n")
    assert chat(zine, UWE, "Ich greife früh an.").says(Message.SEALED, issue=1)
    ahead = f"Dann greife ich spät an.\n\nFOR ISSUE 2: {typed(SECOND)}"
    assert zine.ask(ERNA, ahead).says(Message.SEALED, issue=2)
    zine.ask(OTTO, "War die 9 gut gesetzt?")
    zine.clock.skip(days=2)
    zine.tick()
    zine.ask(GM, "STATUS", zine.last(GM, LetterKind.WELCOME))
    assert not any("greife" in mail or "die 9" in mail for mail in zine.mails(GM))
    zine.play_round()
    draft = zine.last(GM, LetterKind.DRAFT)
    assert "früh an" in draft and "die 9" in draft
    assert not any("spät an" in mail for mail in zine.mails(GM))
    zine.pass_deadline()
    assert "spät an" in zine.last(GM, LetterKind.DRAFT)


def test_a_gm_who_plays_sees_no_line_up_that_came_from_an_unknown_address(harness):
    harness.configure(gm_plays=True)
    zine = harness.start(f"{ROSTER}{GM},Hans,,Boss Baby\n")
    zine.write(STRANGER, typed(FIRST))
    zine.write(STRANGER, f"Oder so: {typed(SECOND)}")
    zine.tick()
    zine.ask(STRANGER, f"Ich bin doch Uwe: {typed(SECOND)}")
    zine.clock.skip(days=2)
    zine.tick()
    assert [mail.says(Message.DIGITS_MASKED) for mail in mailbag(zine)] == [True, True]
    assert not any(typed(one) in mail for one in (FIRST, SECOND) for mail in mailbag(zine))
    zine.pass_deadline()
    assert all(typed(one) in zine.last(GM, LetterKind.DRAFT) for one in (FIRST, SECOND))


def test_a_reader_and_a_stranger_are_heard_and_answered(zine):
    zine.add_readers(RITA)
    zine.play_round()
    receipt = zine.ask(RITA, "ISSUE 1 was great.\nWho draws the cover?")
    assert receipt.says(Message.PASSED_ON) and "UNSUBSCRIBE" not in receipt.text.split("-----")[0]
    zine.write(STRANGER, "Guten Tag, ist bei euch noch ein Platz frei?")
    zine.tick()
    assert zine.last(STRANGER).says(Message.GM_WILL_READ) and "Platz" not in zine.last(STRANGER)
    for question, writer in zip(mailbag(zine), (RITA, STRANGER), strict=True):
        zine.ask(GM, f"Dear {writer[:3]}, gladly.", question)
        assert f"Dear {writer[:3]}, gladly." in zine.last(writer, LetterKind.GM_ANSWER)


def test_a_silenced_senders_text_still_arrives(zine):
    for number in range(14):
        zine.reply(UWE, f"Gedanke {'x' * number}y", zine.last(UWE, LetterKind.WELCOME))
        zine.tick()
    zine.clock.skip(days=1)
    zine.tick()
    seen = " ".join(mail.text for mail in mailbag(zine))
    assert len(zine.mails(UWE, LetterKind.RECEIPT)) == 3
    assert all(f"Gedanke {'x' * number}y" in seen for number in range(14))


def test_the_gm_is_told_what_of_his_own_mail_was_not_used(zine):
    zine.pass_deadline()
    mail = zine.reply(GM, "EDITORIAL: First paragraph.\n\nSecond paragraph.", folder="Trash")
    mail.add_attachment(b"\xff\xd8\xff" + bytes(50_000), "image", "jpeg", filename="ring.jpg")
    zine.deliver(mail)
    zine.tick()
    receipt = zine.last(GM, LetterKind.RECEIPT)
    assert receipt.says(Message.NOT_UNDERSTOOD)
    assert "Second paragraph." in receipt and "ring.jpg" in receipt


def test_enter_takes_press_and_tells_of_the_rest_without_logging_it(zine):
    zine.pass_deadline()
    receipt = zine.ask(GM, f"ENTER Uwe: {typed(FIRST)}\nHe sounded ill.\nPRESS: By phone!")
    assert "He sounded ill." in receipt
    assert "ill" not in (zine.home / "data/actions.jsonl").read_text()
    zine.approve()
    assert zine.fought(1, "Jürgen Jab") == FIRST and "By phone!" in zine.issue(ERNA, 1)


def test_erasing_a_writer_empties_his_items_and_messages(zine):
    zine.ask(UWE, "Mein Hamster ist krank.")
    zine.ask(UWE, "AN Erna: Dein Hamster auch?")
    zine.gm("erase", UWE)
    erase.sweep(zine.zine)
    files = [path for path in (zine.home / "data").rglob("*") if path.is_file()]
    assert [path.name for path in files if b"Hamster" in path.read_bytes()] == []
    assert zine.ask(GM, "Gute Besserung", mailbag(zine)[0]).says(Message.NO_SUCH_ITEM)


PIECES = [
    "Hallo Gerd,",
    "Viele Grüße",
    "STATUS",
    typed(FIRST),
    "",
    "",
    "{word} ist mir aufgefallen.",
    "Was meinst du zu {word}?",
    "{word}",
    f"{{word}} {typed(SECOND)}",
    f"{typed(SECOND)} und nicht {{word}}",
    "PRESSE: {word}",
    "AN Erna: {word}",
    "AN Niemand: {word}",
    "Für Ausgabe 2 {word}:",
    "Wie letztes Mal, nur {word} 9",
    "Ich bin bis 30. Januar im Urlaub, {word}",
    "TAUSCHE 3 7 {word}",
    "Ja {word}",
    "P.S.: {word}",
]


@pytest.mark.parametrize("seed", range(20))
def test_every_word_of_a_believed_mail_is_understood_or_reaches_a_person(zine, seed):
    """Each mail is pieced together at random, around words that occur only once."""
    chance, words = random.Random(seed), []
    for _ in range(4):
        lines = []
        for piece in chance.choices(PIECES, k=chance.randint(1, 7)):
            word = "".join(chance.choices("bdfgkpqvwz", k=9))
            words += [word] * ("{word}" in piece)
            lines.append(piece.format(word=word))
        zine.reply(UWE, "\n".join(lines), zine.last(UWE, LetterKind.WELCOME))
        zine.tick()
    zine.play_round()
    read = " ".join(mail.text for mail in (*zine.mails(GM), *zine.mails(ERNA)))
    assert [word for word in words if word not in read] == []
