"""The words that are understood around a line-up, folded, in German, English and French.

No list here tries to recognise talk. A word that is missing only makes an order doubtful, and
shows its line to the GM. So add a word only if it can hardly be part of anything but an order.
"""

from pbem.parsing import numbers


def _any_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These belong to the ways of writing twelve numbers.
CARDINALS = numbers.CARDINALS | {"zwo": 2}
ROUND = _any_of("r rd rde rnd runde runden round rounds reprise reprises manche manches")
UNIT = _any_of("p pt pts pkt pkte punkt punkte punkten point points kp")
AND = _any_of("und and et sowie dann danach then puis ensuite plus finally enfin schliesslich")
OUT_OF = _any_of("von of out sur")
UP_TO = _any_of("bis to through thru a au")
EACH = _any_of("je jeweils each chacun chacune")
TIMES = _any_of("x mal times fois")
OR = _any_of("oder or ou bzw")
SUM = _any_of("summe gesamt gesamtsumme insgesamt zusammen macht ergibt sum total somme soit σ")
STRETCH = _any_of("halfte haelfte drittel viertel half third quarter moitie tiers quart")
NOTATION = ROUND | UNIT | STRETCH | UP_TO | {*numbers.ORDINALS, ""}  # a number has no word
BACKWARDS = _any_of("ruckwarts umgekehrt umgekehrter backwards reverse reversed envers inverse")
# Groups of numbers with one of these between them may not be in the order of the rounds.
REORDERING = _any_of(
    "gerade geraden ungerade ungeraden odd even paires impaires pairs impairs"
    " vorn vorne anfang zuerst erst erste ersten start first debut abord"
)
# The number after one of these counts something else, but "the next tournament" has no number.
EDITION = _any_of("turnier ausgabe heft nr tournament issue tournoi numero")
SEASON = _any_of("saison season")
NUMBERED = EDITION | SEASON | _any_of("zug zat platz nummer boxer kampf turn place no tour boxeur")
DETERMINER = _any_of(
    "der die das den ein eine furs zum dieses mein meine meinen nachste nachstes neue neuer"
    " a an the this my next new le la les l un une ce cette mon ma mes prochain nouvelle"
)

LINEUP = _any_of(
    "aufstellung aufstellungen verteilung taktik zahlen werte befehl zug zugabgabe"
    " order orders lineup lineups line move tactics numbers values"
    " repartition composition compo tactique ordre ordres chiffres valeurs"
)
FOR = _any_of("fur fuer for pour")
BOTH = _any_of("beide beiden alle both all deux tous")
OTHER = _any_of("andere anderen anderer other others autre autres")
THANKS = _any_of("danke thanks merci")
POLITE = THANKS | _any_of("bitte einfach please pls plz just svp stp s il te vous plait")
SPARRING = _any_of("sparring")
# A line-up is firm only if all the words around it are among these, or are names.
ORDERING = (
    ROUND | UNIT | AND | SUM | STRETCH | NUMBERED | DETERMINER | LINEUP | FOR | BOTH | POLITE
    | SPARRING | _any_of(
        "hier anbei ich nehme ist sind lautet lauten boxt kampft bleibt mit von in diesmal jetzt"
        " zuerst zwolf twelve douze noch neu auch nur aber name starke stall manager ps"
        " bitteschon treten kampfen"
        " hiermit reiche gebe schicke sende ab folgende folgenden folgendes so geht"
        " geboxt wird soll tritt antreten boxen ring bekommt kriegt spiele setze nachsten nachster"
        " diese diesen mal krafteverteilung punkteverteilung kraftverteilung einteilung boxstall"
        " here i take is are up boxes fights with of now also only but strength stable"
        " you it go goes going gets ll box play plays submit following as follows time bout"
        " fight fighter fighters boxers lad lads allocation"
        " voici je prends est joue boxe avec de aussi mais nom force ecurie"
        " voila c fera jouera boxera sera pars part veuillez trouver ci dessous suivante"
        " suivants comme suit fois combat boxeurs grille"
    )
)  # fmt: skip

# These deny the numbers beside them. "n't" is read as "not".
NOT = _any_of("nicht kein keine keinen nie not dont never pas jamais")
LAST = _any_of("letztes letzten letzte last derniere")
TIME = _any_of("mal time fois")
OLD = _any_of("alt alte bisher old previous ancienne")
