"""The words that matter around a line-up, folded, in German, English and French."""

from pbem.parsing import numbers


def _any_of(text: str) -> frozenset[str]:
    return frozenset(text.split())


CARDINALS = numbers.CARDINALS | {"zwo": 2}
ROUND = _any_of("r rd rde rnd runde runden round rounds reprise reprises manche manches")
UNIT = _any_of("p pt pts pkt pkte punkt punkte punkten point points kp")
AND = _any_of("und and et sowie dann danach then puis ensuite plus")
FINALLY = _any_of(
    "schliesslich zuletzt abschliessend zum schluss finally lastly enfin finalement pour finir"
)
OUT_OF = _any_of("von of out sur")
UP_TO = _any_of("bis to through thru a au")
EACH = _any_of("je jeweils each chacun chacune")
TIMES = _any_of("x mal times fois")
OR = _any_of("oder or ou bzw")
SUM = _any_of(
    "summe gesamt gesamtsumme insgesamt zusammen macht ergibt sum total totals makes somme soit σ"
)
# The number after one of these counts something else.
NUMBERED = _any_of(
    "turnier ausgabe saison zug zat platz rang nr nummer boxer kampf heft woche version"
    " tournament issue season turn place rank no number fight week tournoi numero tour boxeur"
)
ALWAYS_NUMBERED = _any_of("turnier ausgabe saison heft nr tournament issue season tournoi numero")
# But "the next tournament" has no number.
DETERMINER = _any_of(
    "das die der dem den ein eine furs zum zur im dieses diese diesem dieser mein meine nachste"
    " nachstes nachsten naechste neue neues kommende erste letzte a the this my next new coming"
    " first last le la ce cette mon du au prochain prochaine"
)
BACKWARDS = _any_of("ruckwarts umgekehrt umgekehrter backwards reverse reversed envers inverse")
ALTERNATE = _any_of("gerade geraden ungerade ungeraden odd even paires impaires pairs impairs")
STRETCH = _any_of("halfte haelfte drittel viertel half third quarter moitie tiers quart")
AT_FIRST = _any_of(
    "vorn vorne anfang anfangs beginn zuerst erst erste ersten start first debut abord"
)
COULD = _any_of("kannst konntest wurdest can could would peux pourrais")
YOU = _any_of("du you tu")
LINEUP = _any_of(
    "aufstellung aufstellungen verteilung punkteverteilung punktverteilung einteilung aufteilung"
    " taktik strategie kampfplan plan zahlen werte befehl befehle zug zugabgabe order orders"
    " lineup lineups line tactics strategy numbers values allocation distribution"
    " repartition composition tactique ordre ordres chiffres valeurs"
)
FOR = _any_of("fur fuer for pour")
# A name after one of these is not the line-up's owner.
AGAINST = _any_of("gegen against vs versus contre wie like comme als than statt ausser except sauf")
GREETING = _any_of(
    "hallo hi hey moin servus lieber liebe hello dear salut bonjour bonsoir cher chere"
    " gruss grusse gruesse lg vg mfg cheers regards amicalement cordialement danke thanks merci"
)
MINE = _any_of("ich mein meine meinen meiner wir unser unsere i my we our je j mon ma mes nous")
NOW = _any_of(
    "diesmal jetzt nun heute neu neue neuen neuer richtig wieder nochmal now this new again"
    " cette maintenant nouvelle nouveau encore"
)
BOTH = _any_of("beide beiden alle both all deux tous")
OTHER = _any_of("andere anderen anderer other others autre autres")
POLITE = _any_of(
    "bitte danke einfach gern gerne alles please pls thanks just merci svp stp s il te vous plait"
)
# After one of these, a new line-up may replace the one before it.
RETHINK = OR | _any_of(
    "doch lieber besser nein korrektur korrigiere sorry rather better actually correction"
    " plutot non"
)
CHANGE = _any_of(
    "andern aendern aendere anderung tausche tauschen vertausche korrektur korrigiere"
    " ersetze ersetzt anstelle replace replaces"
    " lieber statt change swap correction instead changer remplace remplacer echange plutot"
)
OOPS = _any_of("nein ups upps oops whoops korrektur correction oups non")
MAKE = _any_of("nein bitte mach sorry oops please make non svp stp mets")
SHOULD = _any_of("soll sollte should doit devrait")
BE = _any_of("sein be etre")
SWAP = _any_of("tausch tausche tauschen vertausch vertausche swap echange intervertis")
FIGURES = ROUND | _any_of("zahlen werte numbers values chiffres valeurs")
# These may mean "as the other boxer" as well as "as last time".
DITTO = _any_of(
    "dito ditto idem ebenso ebenfalls genauso auch gleich dasselbe selbe oben likewise too above"
    " pareil aussi chose wie as like comme same meme"
)
# Numbers after these are talked about rather than ordered.
TALK = _any_of(
    "hatte hattest hatten war waren ware waere statt anstatt ignoriere vergiss streiche beispiel"
    " bisher had was were ignore forget cancel example previously"
    " avais avait etait lieu serait oublie annule exemple sparring"
    " played used won lost withdraw spielte gewann verlor retire"
)
# So are numbers before these, as in German: "Er hat mit … gewonnen".
DONE = _any_of(
    "gewonnen verloren gespielt geboxt gehabt bestatigt geschickt funktioniert zuruck streichen"
    " ignorieren vergessen loschen"
)
TAKE = _any_of(
    "nehme nehm nimm nehmen versuche probiere werten verwenden take use try count"
    " taking using trying gern gerne"
    " prends prendre tente essaie utilise utiliser"
)
FUTURE = _any_of("wird werde soll sollte muss will should must va doit devrait")
SEASON = _any_of("saison season")
THANKS = _any_of("danke dank thanks thank merci")
# After one of these, the sentence goes on about something else.
BECAUSE = AND | _any_of(
    "weil da denn damit dass obwohl aber nach nachdem because since so but after although which"
    " that car parce puisque mais apres qui"
)
# A label made of these words alone says that the numbers are no order.
UNMEANT = _any_of(
    "alt bisher vorher beispiel entwurf old previous previously example draft"
    " avant ancien exemple brouillon"
)
ORDER = _any_of("order befehl zug zugabgabe ordre werten count")
PLACINGS = _any_of("platzierungen plazierungen platze placings places classements")
LAST = _any_of(
    "letztes letzten letzte voriges vorigen vorige alte alten last previous old"
    " dernier derniere ancienne"
)
OCCASION = LINEUP | _any_of("mal turnier ausgabe time tournament issue fois tournoi")
LIKE = _any_of("wie as like comme same meme gleiche")
NOT = _any_of("nicht not pas")
NEGATION = NOT | _any_of("t dont kein keine")  # the t of "don't"
WHY = _any_of("warum why pourquoi")
ARTICLE = _any_of("ein eine a an un une zum for par")
SPARRING = _any_of("sparring")

# These may stand on the same line as "same again".
ABOUT_SAME = POLITE | FOR | AND | BOTH | LINEUP | NOW
ABOUT_SAME |= _any_of("up boxer boxers boxeurs boxt bleibt die the les meine my mes ps")
ABOUT_SAME |= _any_of("auch ebenfalls also too aussi")
# After "talent" or "sparring", these begin a sentence and not a command.
AFTER_A_NOUN = _any_of(
    "hat habe hast haben ist war allein alleine reicht braucht fehlt muss kann und oder"
    " macht hilft lief helps went etait"
    " is was has alone will can and or isn est ne n seul et il"
)

# Capitalised words that begin or end like this are a heading, and nobody's name.
HEADING_STARTS = _any_of("ohne auf aufs viel merry no sans joyeux")
HEADING_ENDS = (
    "ung", "tion", "ive", "plan", "taktik", "attacke", "angriff", "risiko", "kraft", "variante",
    "attack", "weapon", "answer", "move", "attempt", "attaque",
)  # fmt: skip

# These may stand beside a name in a label, and are never taken for a name.
PLAIN = (
    ROUND | UNIT | AND | OR | SUM | NUMBERED | LINEUP | FOR | AGAINST | GREETING | MINE | NOW | BOTH
    | POLITE | RETHINK | SPARRING | LAST | LIKE | frozenset(numbers.ORDINALS)
    | _any_of(
        "der die das den dem des ein eine von vom mit zu zum zur im in ist sind hier also so ps"
        " name starke staerke kraft stall manager profi amateur talent nachste nachstes nachsten"
        " versuch boxt kampft spielt bekommt boxen boxing rest nur als only just juste seulement"
        " the a an of with to is are here up s strength stable pro next try second gets plays"
        " boxes fights final le la les l de du d un une avec est voici voila nom force ecurie"
        " prochain joue boxe"
    )
)  # fmt: skip
