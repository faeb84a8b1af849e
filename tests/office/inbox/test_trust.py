"""Who is believed."""

import pytest

from pbem.letter import LetterKind
from tests.harness import ERNA, FIRST, GM, OTTO, SECOND, UWE, compose, typed
from tests.messages import Message

ELSEWHERE = "uwe@example.com"


@pytest.fixture
def zine(harness):
    return harness.start()


def forge(zine, text=None, sender=UWE, **more):
    zine.write(sender, text or typed(SECOND), **more)
    zine.tick()


def test_a_mail_without_a_code_is_held_and_shown_to_its_supposed_sender(zine):
    forge(zine)
    [question] = zine.news(UWE)
    assert typed(SECOND) in question and question.says(Message.HELD_NO_CODE)
    assert zine.order(UWE) is None
    zine.ask(UWE, "Hallo,\n\nJa, das war ich.")
    assert zine.order(UWE) == SECOND


@pytest.mark.parametrize("answer", ["No!", "Thanks", "Yes, but that was not me", "Ja?"])
def test_only_a_plain_yes_releases_it(zine, answer):
    forge(zine)
    zine.ask(UWE, answer)
    assert zine.order(UWE) is None


def test_a_yes_releases_only_the_mail_that_it_answers(zine):
    forge(zine, typed(FIRST))
    mine = zine.last(UWE)
    forge(zine)
    zine.ask(UWE, "yes", mine)
    assert zine.order(UWE) == FIRST
    assert zine.ask(UWE, "YES", mine).says(Message.SETTLED_ALREADY)
    zine.ask(UWE, "yes", zine.last(UWE, LetterKind.WELCOME))
    assert zine.order(UWE) == FIRST


def test_a_holiday_note_confirms_nothing(zine):
    forge(zine)
    zine.reply(UWE, "Ja", Auto_Submitted="auto-replied")
    zine.tick()
    assert zine.order(UWE) is None and len(zine.news(UWE)) == 1


def test_a_released_mail_keeps_its_first_arrival_time(zine):
    forge(zine)
    question = zine.last(UWE)
    zine.ask(UWE, typed(FIRST), zine.last(UWE, LetterKind.WELCOME))
    zine.ask(UWE, "yes", question)
    assert zine.order(UWE) == FIRST


def test_a_code_typed_into_a_fresh_mail_counts(zine):
    forge(zine, f"{typed(FIRST)}\n\n{zine.last(UWE).text.split()[-1].lower()}")
    assert zine.order(UWE) == FIRST


def test_a_rivals_own_code_does_not_count(zine):
    forge(zine, answers=zine.last(ERNA))
    assert zine.order(UWE) is zine.order(ERNA) is None
    assert zine.news(ERNA) == []


def test_his_code_from_an_unknown_address_is_held(zine):
    forge(zine, sender=ELSEWHERE, answers=zine.last(UWE))
    assert ELSEWHERE in zine.last(UWE) and zine.mails(ELSEWHERE) == []
    assert zine.order(UWE) is None
    zine.ask(UWE, "oui")
    assert zine.order(UWE) == SECOND


def test_a_code_expires_after_the_following_round(zine):
    welcome = zine.last(UWE)
    zine.play_round(UWE)
    zine.ask(UWE, typed(SECOND), welcome)
    assert zine.order(UWE) == SECOND
    zine.play_round()
    assert zine.ask(UWE, typed(FIRST), welcome).says(Message.HELD_NO_CODE)


def test_a_new_code_voids_the_old_ones(zine):
    fresh = zine.ask(UWE, "NEW CODE")
    assert zine.ask(UWE, typed(FIRST), zine.last(UWE, LetterKind.WELCOME)).says(
        Message.HELD_NO_CODE
    )
    zine.ask(UWE, typed(SECOND), fresh)
    assert zine.order(UWE) == SECOND


def test_trust_believes_managers_but_never_a_gm(zine):
    zine.configure(senders="trust")
    forge(zine)
    assert zine.order(UWE) == SECOND
    zine.pass_deadline()
    forge(zine, "OK", GM)
    assert zine.last(GM).says(Message.NO_GM_CODE)
    assert zine.status()["phase"] == "draft"


def test_dmarc_counts_only_from_the_named_server(zine):
    passed = "mx.example.org; dmarc=pass header.from=example.net"
    forge(zine, Authentication_Results=passed)
    assert zine.order(UWE) is None
    zine.configure(auth_server="mx.example.org")
    forge(zine, sender=ERNA, Authentication_Results=passed.replace("mx.", "other."))
    forge(zine, sender=OTTO, Authentication_Results=passed)
    assert (zine.order(ERNA), zine.order(OTTO)) == (None, SECOND)


def test_a_forger_cannot_use_up_a_managers_receipts(zine):
    for n in range(40):
        zine.write(UWE, f"{typed(SECOND)}\n\nTry number {n}")
    zine.tick()
    assert len(zine.news(UWE)) == 10
    assert typed(FIRST) in zine.ask(UWE, typed(FIRST), zine.last(UWE, LetterKind.WELCOME))


def test_a_new_address_needs_a_yes_from_both(zine):
    old_question = zine.ask(UWE, f"ADRESSE {ELSEWHERE}")
    assert zine.last(UWE, LetterKind.WELCOME).text.split()[-1] not in zine.last(ELSEWHERE).text
    assert zine.ask(ELSEWHERE, "yes").says(Message.OTHER_ADDRESS_PENDING)
    assert zine.manager(UWE)
    zine.reply(UWE, "yes", old_question)
    zine.tick()
    zine.ask(ELSEWHERE, typed(FIRST))
    assert zine.order(ELSEWHERE) == FIRST


def test_a_second_address_orders_and_the_first_gets_the_receipt(zine):
    zine.ask(UWE, f"second address: {ELSEWHERE}")
    zine.ask(UWE, "ja")
    zine.reply(ELSEWHERE, "ja")
    zine.tick()
    forge(zine, sender=ELSEWHERE, answers=zine.last(UWE))
    assert zine.order(UWE) == SECOND and typed(SECOND) in zine.last(UWE)


def test_an_address_cannot_be_taken_from_another_member(zine):
    assert zine.ask(UWE, f"ADDRESS {ERNA}").says(Message.ADDRESS_TAKEN)
    assert zine.news(ERNA) == []


def test_a_stranger_gets_one_answer_a_day_that_repeats_nothing(zine):
    stranger = "spam@example.com"
    for _ in range(3):
        forge(zine, "Buy cheap pills", f"Pills Inc <{stranger}>", subject="Cheap pills")
    [answer] = zine.mails(stranger)
    assert b"pills" not in answer.raw.lower() and len(zine.news(GM)) == 2  # at once, and daily
    zine.clock.skip(days=1)
    forge(zine, "Hello?", stranger)
    assert len(zine.mails(stranger)) == 2


def test_strangers_in_the_junk_folder_stay_there(zine):
    forge(zine, "HELP", "spam@example.com", folder="Junk")
    assert zine.mails("spam@example.com") == []


@pytest.mark.parametrize("answer", ["Ja das war ich", "Yes I did", "Ja. Warum fragst du?"])
def test_a_yes_may_go_on(zine, answer):
    forge(zine)
    zine.ask(UWE, answer)
    assert zine.order(UWE) == SECOND


def test_an_unclear_answer_is_asked_about_again(zine):
    forge(zine)
    assert zine.ask(UWE, "Ok, whatever").says(Message.NO_CLEAR_YES)
    zine.ask(UWE, "yes")
    assert zine.order(UWE) == SECOND


def test_a_yes_further_down_the_thread_confirms_nothing(zine):
    forge(zine)
    question = zine.last(UWE)
    zine.ask(UWE, "Yes, thanks", zine.ask(UWE, "STATUS"), References=question.id)
    assert zine.order(UWE) is None


def test_any_other_reply_takes_back_a_resignation(zine):
    question = zine.ask(UWE, "RESIGN")
    assert zine.ask(UWE, "OK, I will stay after all.").says(Message.YOU_STAY)
    zine.ask(UWE, "yes", question)
    assert zine.manager(UWE)["active"]


def test_an_attachment_does_not_take_a_forged_mail_to_the_gm(zine):
    mail = compose(UWE, "Please remove me")
    mail.add_attachment(b"%PDF-1.4", "application", "pdf", filename="a.pdf")
    zine.deliver(mail)
    zine.tick()
    assert "Please remove me" in zine.last(UWE) and zine.last(UWE).says(Message.CANNOT_READ_PDF)
    assert zine.last(GM).says(Message.UNCONFIRMED_UNREADABLE) and "remove me" not in zine.last(GM)


def test_a_member_cannot_flood_another_address(zine):
    for n in range(6):
        zine.ask(UWE, f"ADDRESS {ELSEWHERE}\n{n * 'x'}")
    assert len(zine.mails(ELSEWHERE)) == 3


def test_a_sender_with_umlauts_holds_up_no_mail(zine):
    for sender in ("a@exämple.net", "ä@example.net"):
        zine.deliver(f"From: {sender}\nSubject: Hi\n\nHi\n".encode())
    assert typed(FIRST) in zine.ask(UWE, typed(FIRST))
    assert zine.status()["outbox"]["pending"] == 0


@pytest.mark.parametrize("other", ["uwe+zine@example.net", "u.w.e@example.net"])
def test_a_yes_from_another_form_of_his_address_releases_and_can_add_it(zine, other):
    def from_there(text, answers):
        zine.reply(other, text, answers)
        zine.tick()

    from_there(typed(FIRST), zine.last(UWE))
    from_there("JA", zine.last(UWE))
    assert zine.order(UWE) == FIRST and other in zine.last(UWE)
    from_there(f"SECOND ADDRESS {other}", zine.last(UWE))
    from_there("JA", zine.last(UWE))
    for question in {mail.id: mail for one in (UWE, other) for mail in zine.mails(one)}.values():
        if question.says((Message.ADDRESS_WANTED_HERE, Message.ADDRESS_WANTED_THERE)):
            from_there("JA", question)
    from_there(typed(SECOND), zine.last(UWE))
    assert zine.order(UWE) == SECOND


def test_a_yes_from_elsewhere_brings_no_order_of_its_own(zine):
    forge(zine)
    zine.reply("thief@example.com", f"YES\n\n{typed(FIRST)}", zine.last(UWE))
    zine.tick()
    assert zine.order(UWE) == SECOND and zine.mails("thief@example.com") == []


def test_an_order_through_a_group_address_is_asked_about_and_is_a_try(zine):
    group = {"List_Id": "<club.example.org>", "Precedence": "list"}
    zine.reply(UWE, typed(FIRST), **group)
    zine.reply("club@example.org", typed(SECOND), zine.last(ERNA), **group)
    zine.write(OTTO, typed(FIRST), **group)
    zine.tick()
    assert all(zine.last(one).says(Message.HELD_VIA_LIST) for one in (UWE, ERNA))
    assert zine.news(OTTO) == zine.mails("club@example.org") == [] and zine.order(UWE) is None
    zine.reply(UWE, "YES", **group)
    zine.play_round()
    assert zine.fought(1, "Jürgen Jab") == FIRST
    assert [zine.manager(one)["nmrs"] for one in (UWE, ERNA, OTTO)] == [0, 0, 1]


def test_a_released_yes_answers_the_question_that_it_replied_to(zine):
    for text in ("RESIGN", "YES", "YES", "YES"):
        assert zine.manager(UWE)["active"]
        zine.reply("uwe+zine@example.net", text, zine.last(UWE))
        zine.tick()
    assert not zine.manager(UWE)["active"] and zine.mails(GM, LetterKind.PASSED_ON) == []
