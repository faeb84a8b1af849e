import textwrap

import pytest

from tests.reading.mails import ORDER, html, multipart, part, read, texts

NOTICES = [
    "CAUTION: This email originated from outside of the organization. Do not click links or open "
    "attachments unless you recognize the sender and know the content is safe.",
    "ACHTUNG: Diese E-Mail stammt von einem externen Absender.",
    "Ce message provient d'un expéditeur externe.",
    "You don't often get email from uwe@example.net. Learn why this is important",
    "Diese E-Mail wurde von Avast Antivirus-Software auf Viren geprüft.",
    "L'absence de virus dans ce courrier électronique a été vérifiée par le logiciel antivirus.",
    "Virenfrei.www.avast.com",
    "Diese E-Mail enthält vertrauliche Informationen. Wenn Sie nicht der richtige Adressat sind "
    "oder diese E-Mail irrtümlich erhalten haben, informieren Sie bitte sofort den Absender. Das "
    "unerlaubte Kopieren dieser Mail ist nicht gestattet.",
    "This message is confidential and is meant only for the intended recipient. If you have "
    "received it in error, please tell the sender and delete it.",
    "Sitz der Gesellschaft: Köln, Amtsgericht Köln HRB 12345",
    "Please consider the environment before printing this e-mail.",
]


@pytest.mark.parametrize("notice", NOTICES)
@pytest.mark.parametrize("width", [72, 76, 1000])
def test_a_notice_is_not_new_and_what_stands_beside_it_is(notice, width):
    notice = textwrap.fill(notice, width)
    assert texts(read(f"{notice}\n{ORDER}")) == [ORDER]
    for command in ("WIE ZULETZT", "wie zuletzt.", "Runde 12: 9"):
        assert texts(read(f"{notice}\n{command}")) == [command]
    assert texts(read(f"{ORDER}\n\n{notice}\nPS: doch nicht")) == [ORDER, "PS: doch nicht"]


@pytest.mark.parametrize("footer", [NOTICES[4], "Tämä viesti on tarkistettu."])
def test_an_html_part_that_is_only_a_footer_gives_way_to_the_plain_text(footer):
    assert texts(read(multipart("alternative", part(ORDER), html(footer)))) == [ORDER]


@pytest.mark.parametrize(
    "below",
    [
        "Von Outlook für Android gesendet",
        "Uwe Ulmer\nUlmer & Söhne GmbH\nHauptstraße 12\n50667 Köln\n\nTel.: +49 (0)221 123456",
        "Anne Morel\n12 rue de la Paix\n75002 Paris\nanne@example.net",
        "Uwe\nwww.example.net",
    ],
)
def test_contact_details_below_the_farewell_are_a_signature(below):
    assert texts(read(f"{ORDER}\nViele Grüße\n{below}\nPS: Ja")) == [ORDER, "Viele Grüße", "PS: Ja"]


@pytest.mark.parametrize(
    "words",
    [
        "P.-S. : le dernier chiffre doit être un 5",
        "PS: Diese Mail kommt von außerhalb der Firma",
        "Ich schreibe diese Mail von außerhalb der Firma.",
        "Diese Mail ist vertraulich: Otto schummelt.",
        "Die letzte Ausgabe hatte einen Virus, habt ihr das geprüft?",
        "Tel. 0171 1234567, bitte ruf dort mal an",
        "Runde 12 doch lieber 9\nTel. 0171 1234567",
        "STATUS\nuwe@example.net",
        f"Diese E-Mail wurde auf Viren geprüft. {ORDER}",
    ],
)
def test_a_persons_words_below_his_name_stay_new(words):
    assert texts(read(f"Gruß\nUwe\n\n{words}")) == ["Gruß", "Uwe", *words.split("\n")]
