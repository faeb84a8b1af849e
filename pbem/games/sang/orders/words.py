"""The words of a report in English, French and German. Spelling and hyphens do not matter."""

import re
from enum import Enum, auto

from pbem.games.sang.battle import Cargo
from pbem.parsing.names import squeezed
from pbem.parsing.numbers import CARDINALS


class Kind(Enum):
    """What a token is. A kind that has fixed words has them for its value."""

    NUMBER = 1
    SIDE = 2  # the writer or his opponent
    STRANGER = 3  # a player who is not in this battle
    FIELD = 4  # something that is counted, such as EE or ships
    UNKNOWN = 5
    COLON = 6
    SLASH = 7
    FILLER = """the, is, was, were, it, its a, s, in, with, for, also, battle, game, match,
        total, held, hold, holds, controlled, aboard, on board, carrying, cargo, at the end,
        not arrived, never arrived, did not arrive, le, la, les, l, d, du, des, est, ont, été, c,
        ce, en, avec, pour, aussi, bataille, partie, combat, au, tenu, tenue, tenus, tenues, tient,
        tiens, contrôlé, contrôlée, contrôlés, contrôlées, contrôle, à bord, transportant, côté,
        non arrivées, non arrivée, non rentrée, non rentrées, der, die, das, den, dem, ist, war,
        es, mit, für, auch, bei, im, vom, schlacht, spiel, insgesamt, gehalten, gehaltene, halte,
        hält, kontrolliert, kontrollierte, an bord, ladung, nicht angekommen, nicht eingetroffen,
        ausgebliebene, ausgeblieben, to, control, controls, voici, here is, hier ist, au temps,
        its, ordinary, ordinaire, ordinaires, quelconque, quelconques, carried, transporté,
        transportés, non débarqué, non débarqués, cargaison, corps, en fin de partie, pas rentrée,
        pas rentrées, jamais rentrée, jamais rentrées, n'est pas rentrée, ne sont pas rentrées,
        qui n'est pas rentrée, qui ne sont pas rentrées, that never arrived"""
    ARTICLE = "a, an, un, une, ein, eine, einen, einem"  # it means 1 if a field follows
    BREAK = "and, et, und, but, mais, aber, plus, sowie"
    OF = "of, out of, de, von"
    AGAINST = "against, vs, versus, over, contre, face à, sur, gegen, über"
    HAVE = "have, has, ve, ai, avons, habe, hab, hat, haben"
    ARMY = "army, side, armée, camp, armee, heer, seite"
    KEYWORD = "result, results, outcome, résultat, résultats, ergebnis, resultat, ausgang"
    ROUND = "round, ronde, tour, runde"
    # Either the battle or troops are lost.
    LOST = """lost, lose, loses, perdu, perdue, perdus, perdues, perd, perds, verloren, verlor,
        verliert, verliere"""
    LOSSES = """loss, losses, losing, casualties, dead, died, fell, fallen, perte, pertes,
        perdant, mort, morts, tombé, tombés, verlust, verluste, verlusten, verlorene, verlorener,
        tot, gefallen, gefallene, gefallener, fiel"""
    SUFFERED = "suffered, received, subi, subies, reçues, erlitten, erlittene"
    INFLICTED = "inflicted, infligé, infligés, infligées, zugefügt, zugefügte"
    # The troops may be the subject's own, or his opponent's.
    DESTROYED = """destroyed, killed, sunk, sank, looted, détruit, détruits, tué, tués, coulé,
        coulés, pillé, pillés, vernichtet, vernichtete, zerstört, zerstörte, getötet, getötete,
        versenkt, versenkte, geplündert, détruite, détruites, pillage"""
    WINNER = "winner, vainqueur, gagnant, gagnante, sieger, siegerin, gewinner, gewinnerin"
    WON = """won, win, wins, victory, victoire, gagné, remporté, l emporte, sieg, gewonnen,
        gewinnt, gewann, gesiegt, siegt"""
    DEFEAT = "defeat, loser, défaite, vaincu, niederlage, verlierer"
    BEAT = "beat, beats, defeated, defeats, bat, battu, battue, schlägt, geschlagen, besiegt"
    DRAW = "draw, drawn, drew, we drew, tie, nul, nulle, égalité, indécise, unentschieden, remis"
    GAVE_UP = """gave up, give up, gives up, giving up, conceded, resigned, surrendered,
        abandonné, abandon, capitulé, aufgegeben, gab auf, gebe auf, gibt auf, aufgabe,
        kapituliert"""
    ABSENT = """absent, absente, no show, did not turn up, didn't turn up, did not show up,
        didn't show up, did not show, didn't show, did not come, didn't come, never came,
        never turned up, never showed up, n'est pas venu, n'est pas venue, pas venu, pas venue,
        ne suis pas venu, ne s'est pas présenté, ne s'est pas présentée, forfait, abwesend,
        nicht erschienen, nicht angetreten, nicht gekommen, kam nicht, fehlte"""


class Role(Enum):
    """How a side is spoken of."""

    NAME = auto()
    SUBJECT = auto()
    OBJECT = auto()
    OWNER = auto()


_FIELDS = {
    "ee": "ee, ees, eä, element equivalent, element equivalents, équivalents éléments, "
    "elementäquivalente, element equivalents (EE)",
    "elements": "element, elements, elt, elts, elemente, elementen, plaquettes perdues",
    "commander": """commander, commander in chief, cinc, cic, général en chef, généralissime, chef,
        cec, feldherr, feldherrn, oberbefehlshaber, oberkommandierender""",
    "subs": "sub, subs, sub general, sub generals, sous général, sous généraux, sg, untergeneral, "
    "untergeneräle, subgeneräle",
    "allies": "ally, allies, allied, allié, verbündeter, verbündete, verbündeten, alliierter, "
    "alliierte, alliierten",
    "generals": "general, generals, généraux, generäle",
    "baggage": "baggage, baggages, bg, bagage, bagages, tross, trosse, troß, gepäck",
    "ships": """ship, ships, boat, boats, naval element, naval elements, navire, navires, bateau,
        bateaux, élément naval, éléments navals, éléments navaux, elt naval, elts navals, schiff,
        schiffe""",
    "empty": "empty, vide, vides, leer, leere, leeres",
    "buas": """bua, buas, built up area, built up areas, agglomération, agglomérations,
        zone bâtie, zones bâties, ortschaft, ortschaften, built-up area (BUA),
        built-up areas (BUA)""",
    "marches": """flank march, flank marches, marche de flanc, marches de flanc, mdf,
        flankenmarsch, flankenmärsche""",
    # These are elements, except in a flank march.
    "bases": "base, bases, plaquette, plaquettes, socle, socles, basen",
}
# Other ways to say 0, 1 and 2.
_NUMBERS = (
    "no, none, nothing, nil, non, aucun, aucune, rien, néant, pas de, nein, kein, keine, keinen, "
    "keiner, keins, nichts, ras",
    "yes, oui, ja",
    "both, beide",
)
# Pronouns, by whether they mean the writer and by their role in the sentence.
_SIDES = {
    (True, Role.SUBJECT): "i, je, j, ich, moi",
    (True, Role.OBJECT): "me, myself, m, mich, mir",
    (True, Role.OWNER): "my, mine, own, mon, ma, mes, mein, meine, meinen, meiner, meines, eigene",
    (False, Role.SUBJECT): "he, she, they, il, elle, lui, er, sie",
    (False, Role.OBJECT): "him, them, ihn, ihm",
    (False, Role.OWNER): "his, her, their, son, sa, ses, sein, seine, seinen, seiner, ihre, ihren",
}
_OPPONENT = {
    Role.NAME: """opponent, my opponent, adversaire, mon adversaire, gegner, gegnerin,
        mein gegner, meine gegnerin, meinen gegner""",
    Role.OWNER: """enemy, opponent's, my opponent's, opposing, adverse, adverses, ennemi, ennemis,
        ennemie, ennemies, gegners, meines gegners, gegnerische, gegnerischer, gegnerischen,
        feindliche, feindlichen""",
}


def _keys(phrases: str) -> list[str]:
    return [squeezed(phrase) for phrase in phrases.split(",")]


KINDS = {word: kind for kind in Kind if isinstance(kind.value, str) for word in _keys(kind.value)}
FIELDS = {word: field for field, words in _FIELDS.items() for word in _keys(words)}
NUMBERS = {word: number for number, words in enumerate(_NUMBERS) for word in _keys(words)}
# Number words are known up to five. The French "un" stays an article.
NUMBERS |= {squeezed(word): n for word, n in CARDINALS.items() if n <= 5 and word not in KINDS}
PRONOUNS = {word: side for side, words in _SIDES.items() for word in _keys(words)}
OPPONENT = {word: role for role, words in _OPPONENT.items() for word in _keys(words)}
LONGEST_PHRASE = 6
# The form's brackets hold these beside the words above. Nowhere else are they understood.
IN_HINTS = frozenset(_keys("or, ou, leur, oder"))
LADEN = re.compile(r"(?i)\b(with|carrying|avec|transportant|mit)\b")
HELD = re.compile(r"(?i)\b(h[eo]ld|[ck]ontr[oô]l|tenu|tien[st]|(ge)?h[aä]lt)")

ENDINGS = (Kind.WINNER, Kind.WON, Kind.DEFEAT, Kind.BEAT, Kind.DRAW, Kind.GAVE_UP, Kind.ABSENT)
OWN_LOSS = (Kind.LOST, Kind.LOSSES, Kind.SUFFERED)
RANKS = ("commander", "subs", "allies")
CARGOES: dict[str, Cargo] = {
    "elements": "element",
    "baggage": "baggage",
    "allies": "ally",
    "subs": "sub",
    "commander": "commander",
    "empty": "empty",
}

CHALLENGE = (
    "einspruch, widerspruch",
    "challenge, objection",
    "contestation, contester, je conteste, jeconteste",
)
# Every challenge holds one of these, so a line without them needs no closer look.
CHALLENGE_STEM = re.compile(r"(?i)spr[ue]ch|challeng|objection|contest|disput")
_DISPUTING = "i challenge, i dispute, je conteste, ich erhebe einspruch, ich widerspreche"
_DISPUTED = """, this, this report, the report, his report, her report, this result, the result,
    ce rapport, le rapport, son rapport, ce résultat, le résultat, gegen den bericht,
    gegen diesen bericht, gegen das ergebnis, dem bericht, dem ergebnis"""
# Whole clauses, as in "Je conteste ce rapport".
CHALLENGING = frozenset(
    verb + what for verb in _keys(",".join([*CHALLENGE, _DISPUTING])) for what in _keys(_DISPUTED)
)
AGREED = frozenset(
    yes + thanks
    for yes in _keys("agreed, i agree, einverstanden, d'accord, je suis d'accord, je confirme")
    for thanks in _keys(", thanks, thank you, well played, merci, bien joué, danke, gut gespielt")
)
# In brackets, these say why a battle ended and change nothing.
ASIDES = frozenset(
    _keys("""time, time ran out, out of time, broken, army broken, both broke, both armies broke,
        temps, temps écoulé, déroute, en déroute, armée en déroute, zeit, zeit abgelaufen,
        zeitablauf, gebrochen, armee gebrochen""")
)
# After one of these, what was said before may no longer hold.
SECOND_THOUGHTS = frozenset(
    _keys("""actually, correction, oops, sorry, rather, mistake, wrong, pardon, plutôt, erreur,
        oups, rectification, korrektur, quatsch, falsch, irrtum, doch""")
)
