import pytest

from tests.games.boxing.orders.mails import JAB, A, read, typed


def each(pattern, separator="\n", rounds=range(1, 13)):
    return separator.join(pattern.format(n=n, v=A[(n - 1) % 12]) for n in rounds)


SHUFFLED = (12, 3, 1, 7, 5, 11, 2, 9, 4, 10, 8, 6)
HEAD = range(1, 13)
ROMAN = "I II III IV V VI VII VIII IX X XI XII"
ORDINALS = "erste zweite dritte vierte fünfte sechste siebte achte neunte zehnte elfte zwölfte"

UNDERSTOOD = [
    *(typed(A, sign) for sign in (".", "+", "|", ":", ";", ",", "_", "*", "x", " – ", " · ", ". ")),
    "{A}\nMuss um 8 oder 9 los.",
    "{A}\nRunde 5 soll mit 10 Punkten die Entscheidung bringen.",
    "{A}\nBitte Runde 1 bis 12 so eintragen.",
    "Ich tausche diesmal ein paar Runden:\n{A}",
    "{A} (last try)",
    "[8, 5, 4, 8, 10, 3, 5, 7, 6, 4, 6, 4]",
    "(8)(5)(4)(8)(10)(3)(5)(7)(6)(4)(6)(4)",
    "(8 5 4) (8 10 3) (5 7 6) (4 6 4)",
    "8-5-4 / 8-10-3 / 5-7-6 / 4-6-4",
    "8/5/4 8/10/3 5/7/6 4/6/4",
    "8.5.4 8.10.3 5.7.6 4.6.4",
    "8,5,4,8 10,3,5,7 6,4,6,4",
    "08 05 04 08 10 03 05 07 06 04 06 04",
    "8,5, 4, 8, 10, 3,5, 7, 6, 4, 6 und 4",
    "8 5 4 8 **10** 3 5 7 6 4 6 4",
    "acht fünf vier acht zehn drei fünf sieben sechs vier sechs vier",
    "eight, five, four, eight, ten, three, five, seven, six, four, six and four",
    '"Jürgen Jab";"8";"5";"4";"8";"10";"3";"5";"7";"6";"4";"6";"4"',
    "Boxer;Stärke;" + each("R{n}", ";") + f";Summe\nJürgen Jab;72,5;{typed(A, ';')};70",
    f"Boxer,{typed(HEAD, ',')}\nJab,70,{typed(A, ',')},70",
    f"| Runde | {typed(HEAD, ' | ')} |\n|---|---|\n| Punkte | {typed(A, ' | ')} |",
    "Runde 1 2 3 4 5 6\nPunkte 8 5 4 8 10 3\n\nRunde 7 8 9 10 11 12\nPunkte 5 7 6 4 6 4",
    "{A} = 70",
    "{A} (70)",
    "{A} 70",
    "{A} = 70/70",
    "{A} (70 Punkte, 0 übrig)",
    "{A}, 0 Punkte übrig",
    "{A} (12 Runden)",
    "{A}. 2 Wochen habe ich gegrübelt.",
    "{A}\n1. Platz, ich komme!",
    "{A}\n\n2 Fragen noch: Wann ist ZAT?",
    "{A}\n70",
    "{A} 8-)",
    "{A} 05.01.2027",
    "05.01.27 {A}",
    "Jab (72,5): {A}",
    "Jab, Stärke 72,5, {A}",
    "70 Punkte: {A}",
    "Turnier 4: {A}",
    "Runde 3: {A}",
    "Aufstellung Turnier 4 {A}",
    "Aufstellung #4 {A}",
    "Für das nächste Turnier {A}",
    "Für das letzte Turnier der Saison: {A}",
    "Erste Hälfte 8 5 4 8 10 3, zweite Hälfte 5 7 6 4 6 4",
    each("{v}.0", ","),
    "Ich verlor 4:7.\n" + each("R{n} {v}", rounds=(*SHUFFLED[:8], 10, 8, 6, 4)),
    "Saison 2, Turnier 4 (70): {A}",
    "Ausgabe 12\n{A}",
    "Zug 3 - {A}",
    "1. {A}",
    "1) Jab: {A}",
    "Runde 1-12: {A}",
    "Runden 1 bis 12: {A}",
    "Meine 12 Zahlen: {A}",
    "Hier meine Zahlen für Turnier 4:\n8 5 4 8\n10 3 5 7\n6 4 6 4",
    "Turnier 4\n" + each("{v}"),
    each("- {v} Punkte"),
    each("{v}", "\n\n"),
    "8 5\n4 8\n10 3\n5 7\n6 4\n6 4",
    "8 5 4 8 10 3\n\n5 7 6 4 6 4",
    "8 5 4 8 = 25\n10 3 5 7 = 25\n6 4 6 4 = 20",
    "Anfang: 8 5 4 8\nMitte: 10 3 5 7\nSchluss: 6 4 6 4",
    "Erst 8 5 4 8, dann 10 3 5 7 und zum Schluss 6 4 6 4.",
    "Nach langem Nachdenken lautet meine Aufstellung nun diesmal 8\n5 4 8 10 3 5 7 6 4 6 4",
    "Nach langem Nachdenken lautet meine Aufstellung 8 5 4 8 10 3 5 7 6 4 6\n4. Viele Grüße",
    each("{n}. Runde: {v}"),
    each("{n}. Runde {v}", " "),
    each("R{n} {v}", " "),
    each("R{n}:{v}", " "),
    each("{n}:{v}", " "),
    each("{n}-{v}", ", "),
    each("{n}/{v}", " "),
    each("{n}: {v}", " - "),
    each("R{n}: {v}", " - "),
    each("{n}) {v}", " "),
    each("{n}.{v}"),
    each("{n},{v}"),
    each("{n} {v}"),
    each("{n:02}: {v:02}"),
    each("#{n} -> {v}"),
    each("Runde {n} - {v}"),
    each("Runde {n} - {v}", ", "),
    each("Runde {n}: {v}", ". ") + ".",
    each("Runde {n}\n{v}"),
    each("Round {n}: {v} points", rounds=SHUFFLED),
    each("{n}e reprise : {v} pts"),
    each("Ronda {n} = {v}"),
    each("{v} Punkte in Runde {n}", ", "),
    each("{v} (R{n})", ", "),
    each("in der {n}. Runde setze ich {v} Punkte", ", "),
    "Turnier 4\n" + each("{n}: {v}") + "\nSumme: 70",
    "Runde\tPunkte\n" + each("{n}\t{v}") + "\nSumme\t70",
    "\n".join(f"{n}\t{A[n - 1]}\t{sum(A[:n])}" for n in HEAD),
    "\n".join(f"{n}: {A[n - 1]}    {n + 6}: {A[n + 5]}" for n in range(1, 7)),
    "\n".join(f"{word} Runde: {v}" for word, v in zip(ORDINALS.split(), A, strict=True)),
    "\n".join(f"{letter}) {v}" for letter, v in zip("abcdefghijkl", A, strict=True)),
    "Runde 1-3: 8 5 4\nRunde 4-6: 8 10 3\nRunde 7-9: 5 7 6\nRunde 10-12: 4 6 4",
    "Rounds 7 to 12: 5, 7, 6, 4, 6, 4; rounds 1 to 6: 8, 5, 4, 8, 10, 3",
    "1-4: 8-5-4-8\n5-8: 10-3-5-7\n9-12: 6-4-6-4",
    "1-4\t8 5 4 8\n5-8\t10 3 5 7\n9-12\t6 4 6 4",
    "R1–R6: 8 5 4 8 10 3\nR7–R12: 5 7 6 4 6 4",
    "Runden 1-6:\n8 5 4 8 10 3\nRunden 7-12:\n5 7 6 4 6 4",
    "1. Hälfte: 8 5 4 8 10 3\n2. Hälfte: 5 7 6 4 6 4",
    "Letztes Mal war schlecht, diesmal nehme ich {A}, ok?",
    "Wie letztes Mal: {A}",
    "Falls es nicht ankam: {A}",
    "Danke fürs Sparring, ich nehme {A}",
    "Neuer Versuch: {A}",
    "Ich verlor 5:7, 4:8 und 6:6 in Runde 3.\n{A}\nTel. 06 10 04 02 03",
    "{A}\n\nUwe\nHauptstraße 5\n40210 Düsseldorf\n+49 (0) 211 / 55 50 10",
    each("Round {n} of 12: {v}"),
    each("Runde {n}/12: {v}/10"),
    each("{v} Treffer", ", "),
    "\n".join(f"Runde {mark}: {v}" for mark, v in zip(ROMAN.split(), A, strict=True)),
    typed(A[:-1], ", ") + " and finally 4.",
    "first four: 8 5 4 8\nmiddle four: 10 3 5 7\nlast four: 6 4 6 4",
    "Jab: 8 5 4 (17)\n8 10 3 (21)\n5 7 6 (18)\n4 6 4 (14)",
    "8 5 4 = 17\n8 10 3 = 21\n5 7 6 = 18\n4 6 = 10\n4",
    "1. Jab\n1. Drittel: 8 5 4 8\n2. Drittel: 10 3 5 7\n3. Drittel: 6 4 6 4",
    "{A}\n" + typed(HEAD),
    "T4 {A}",
    "Don't laugh: {A}",
    "Nach dem letzten Turnier versuche ich {A}",
    "Für das Turnier hätte ich gern {A}.",
    "Mit {A} wird gewonnen!",
    "I've decided on {A} since I lost last time.",
    "Ersetzt meine alte Aufstellung: {A}",
    "Letztes Turnier der Saison:\n{A}",
    "Schöne letzte Ausgabe :)\n{A}",
    "Danke für das Sparring\n{A}",
    "Ohne Gewähr: {A}",
    "{A}\nNein, letztes Jahr waren es 3.",
]

ASKED = [
    typed(A[:-1]),
    "{A} 1",
    "{A}\n1",
    "1\n{A}",
    "{A} {B}",
    "Turnier 4 " + typed(A[1:]),
    "Für das nächste Turnier {A} 1",
    "Runde 12 bis 1: {A}",
    "Runden 1-6:\n8 5 4 8 10 3\nRunden 7-12:\n5 7 6 4 6 4 " + each("{n}) {v}", " ")[:-2],
    "{A} rückwärts",
    "Hinten 5 7 6 4 6 4, vorne 8 5 4 8 10 3",
    "Ich verlor 5:7.\n" + each("R{n} {v}", rounds=[n for n in HEAD if n != 5]),
    "{A}\n3 3 9 7 7 8",
    "8 5 4 8 10 3\n5 7 6 4 6 4\n3 3 9 7 7 8",
    "2x8 2x5 3x4 1x10 1x3 3x6",
    "8 5 4 8 10 3",
    "Jab: 8 5 4 8",
    "Ich nehme diesmal 8 5 4 8 10 3 5 7 6 4 und hoffe.",
    "Turnier 4: " + typed(A[1:]),
    "Turnier 4\n" + typed(A[1:]),
    "Turnier 4\n" + each("{v}", rounds=range(2, 13)),
    typed(A[:-1]) + ", 4 Punkte übrig",
    typed(A[:-1]) + " (4 übrig)",
    typed(A[:-1]) + "\n1. Platz, ich komme!",
    each("{v}", "\n\n", range(1, 14)),
    "8 5 4 8 1O 3 5 7 6 4 6 4",
    "8 5 4 8 l0 3 5 7 6 4 6 4",
    "8 5 4 8 10 3 5 l 6 4 6 4",
    "8548103576464",
    "Jab: 8548 10357 6464",
    "85 4 8 10 3 5 7 6 4 6 4",
    "8 5 4 810 3 5 7 6 4 6 4",
    "8,5 4 8 10 3 5 7 6 4 6 4",
    "7,5 5 4 8 10 3 5 7 6 4 6 4",
    "7½ 5 4 8 10 3 5 7 6 4 6 4",
    "7,5; 4,5; 4; 8; 10; 3; 5; 7; 6; 4; 6; 5",
    "8 5 -4 8 10 3 5 7 6 4 6 4",
    "8 5 ? 8 10 3 5 7 6 4 6 4",
    "3x10 3x9 3x3 3x1",
    "8 2*5 8 10 3 5 7 6 4 6 4",
    "{A} oder 3",
    "8 5 4 8 1 3 5 7 6 4 6 4 = 70",
    "8 5 4 8 1 3 5 7 6 4 6 4\nSumme: 70",
    each("{n}: {v}", rounds=range(1, 7)),
    each("{n}:{v}", " ", range(1, 7)),
    each("{n}. {v}", rounds=range(1, 12)),
    each("Runde {n}: {v}", rounds=range(1, 14)),
    each("Runde {n}: {v}", rounds=range(12)),
    each("Runde {n}: {v}", rounds=(*SHUFFLED[1:], 3)),
    each("Runde {n}: {v}", rounds=(*HEAD, 5)),
    each("Runde {n}: {v}") + ",5",
    each("Runde {n}: {v}") + " oder 3",
    "Turnier 4\n" + each("Runde {n}: {v}")[:-2],
    "1-4: 8 5 4\n5-8: 8 10 3 5 7\n9-12: 6 4 6 4",
    "Runde 1, 5, 9: 8 10 6\nRunde 2, 6, 10: 5 3 4\nRunde 3, 7, 11: 4 5 6\nRunde 4, 8, 12: 8 7 4",
    f"{typed(reversed(HEAD))}\n{typed(A)}",
    "Bitte Runde 3 auf 5 ändern.",
    "Statt {A} nehme ich {B}",
    f"Max Schmeling:\nRunde {typed(HEAD)}\nPunkte {typed(A)}",
    "Max Schmeling:\n1. Hälfte: 8 5 4 8 10 3\n2. Hälfte: 5 7 6 4 6 4",
    "2. Hälfte: 5 7 6 4 6 4\n1. Hälfte: 8 5 4 8 10 3",
    "Odd rounds: 8 4 10 5 6 6\nEven rounds: 5 8 3 7 4 4",
    "T4 " + typed(A[1:]),
]

CHAT = [
    "Bis zum 22.01.2027 um 20:00, oder am 1.2.27, 10.05 Uhr, oder 2027-02-03 oder 4/2/27.",
    "Termine: 1.2., 3.4., 5.6., 7.8., 9.10., 1.11.",
    "Tel. 0 2 1 1 5 5 5 3 1 4 7 8",
    "+33 6 10 04 02 03",
    "06 10 04 02 03",
    "0049 171 5551234",
    "FR76 3000 6000 0112 3456 7890 189",
    "Kundennummer 854813576464, 40210 Düsseldorf",
    "Die Kämpfe endeten 7:5, 6:6, 8:4, 3:9, 5:7, 4:8.",
    "Ergebnisse: 7-5, 6-6, 8-4, 3-9, 5-7, 4-8",
    "https://example.org/8/5/4/8/10/3/5/7/6/4/6/4",
    "Lotto: 3 7 12 25 33 41",
    "In Runde 3 hatte ich 5 Treffer, in Runde 7 nur 2.",
    "1. Wann ist ZAT?\n2. Wer führt?\n3. Gibt es 2 Ligen?\n4. Und Profis?\n5. Danke!",
    "\n".join(f"{n}. Gute Frage" for n in HEAD),
    "Jab wurde 3., 5., 1. und 2.",
    "Fotos:\n" + each("foto{n:02}_03.jpg", rounds=range(1, 8)),
    "a1b2c3d4e5f6a7b8c9d1e2f3",
]


@pytest.mark.parametrize("text", UNDERSTOOD)
def test_a_line_up_is_understood(text):
    assert read(text) == ({JAB: A}, False)


@pytest.mark.parametrize("text", ASKED)
def test_a_near_miss_is_asked_about(text):
    assert read(text) == ({}, True)


@pytest.mark.parametrize("text", CHAT)
def test_other_numbers_are_chat(text):
    assert read(text) == ({}, False)


@pytest.mark.parametrize("text", CHAT)
def test_chat_does_not_disturb_a_line_up(text):
    assert read(f"{text}\n{{A}}\n{text}") == ({JAB: A}, False)


def test_a_range_may_share_one_value():
    text = "Runde 1-3: je 10\nRunde 4-6: je 9\nRunde 7-9: 3 each\nRunde 10-12: 1 1 2"
    assert read(text) == ({JAB: (10, 10, 10, 9, 9, 9, 3, 3, 3, 1, 1, 2)}, False)


def test_points_that_happen_to_count_up_are_no_labels():
    lineup = (1, 8, 2, 5, 3, 9, 4, 10, 5, 7, 6, 10)
    assert read(typed(lineup)) == ({JAB: lineup}, False)


def test_a_strength_beside_the_numbers_is_no_sum():
    assert read("8 5 4 8 8 3 5 7 6 4 6 4 (70)")[1] is False
