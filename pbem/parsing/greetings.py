"""Greetings and sign-offs. A line is one only if it holds nothing else.

The lists are short on purpose. What they miss is shown to the GM, so nothing is lost.
"""

import re
from collections.abc import Callable, Iterable, Sequence

from pbem.lines import Line
from pbem.parsing.names import fold
from pbem.parsing.tokens import WORD

_LONGEST = 80
_LAST_LINES = 10  # the sender's name is looked for among these, as looking it up takes time
_TITLES = ("dr", "prof", "mr", "mrs", "ms", "mme")
_IN_NAMES = ("und", "and", "et", "von", "van", "de")
_PHONE = re.compile(
    r"(?i)(?:tel|telefon|mobil|handy|phone|mobile|tél|portable)[.: ]+[+\d ()/.-]{6,20}"
)
_WORD = re.compile(rf"{WORD}(?:[-'’]{WORD})*")
_PLAIN = re.compile(r"(?:[^\W\d]|[\s,.!:;'’&/+*~–—)☺🙂😊😀👋️-])+")  # no digit, and no question mark

# These patterns are for folded words, each with a space behind it.
_HELLO = (
    "hallo|hallochen|hi|hey|huhu|moin|servus|tach|n'?abend|ahoi|gruezi|gruss (?:gott|dich|euch)"
    "|guten (?:morgen|tag|abend)|hello|hiya|greetings|good (?:morning|afternoon|evening)"
    "|mahlzeit|tag auch|(?:morning|afternoon|evening)(?= all| folks)|g'day|howdy"
    "|bonjour|bonsoir|salut|slt|coucou"
)
_DEAR = "lieber?|werter?|sehr geehrter?|dear|cher|chere|chers|(?:monsieur|madame)(?= l'arbitre)"
_EVERYONE = (
    "zusammen|allerseits|leute|spielleiter|spielleitung|damen und herren|there|all|everyone"
    "|redaktion|folks|gm|again|editor|a tous|tout le monde|(?:l')?arbitre"
)
_TITLE = "herr|frau|mr|mrs|ms|monsieur|madame"
_THANKS = (
    "(?:(?:vielen|besten|herzlichen) dank|danke(?: dir| schon| sehr)?|dankeschon"
    "|(?:many )?thanks|thank you|merci(?: beaucoup| bien| bcp)?|ta(?= $)|thx)"
    "(?: im voraus| schon mal| in advance| a lot| very much| d'avance)?"
)
_BYE = (
    r"(?:mit )?(?:(?!kein)\w+(?:e[mnr]?|i) ){0,2}grue?ss(?:en?|le|li)?"
    "|[lv]g|mfg|tschue?ss?|ciao|servus|ade|bis (?:bald|dann|denne?)|mach'?s gut|alles gute"
    "|herzlichst|hochachtungsvoll|schone[ns]? (?:tag|abend|sonntag|woche|wochenende)"
    "|(?:with )?(?:(?:best|kind|warm) )?regards|best wishes|(?:all the )?best|cheers|bye"
    "|yours(?: sincerely| faithfully| truly)?|sincerely|take care|see you(?: soon)?"
    "|(?:bien )?(?:cordialement|amicalement)|cdlt|amities|(?:grosses )?bises|bisous|salut|a plus"
    "|(?:meilleures |sinceres )?salutations(?: distinguees| sportives| amicales)?"
    "|bien a (?:toi|vous)|bonne (?:journee|soiree|semaine)|bon week-end|a la prochaine"
    "|bis zum nachsten mal|frohe (?:weihnachten|ostern)|merry christmas|joyeux noel"
    "|herzlich|pfiat (?:di|eich)|baba|tscho|macht'?s gut|macht? weiter so"
    "|(?:ein(?:en)? )?schone[ns]? (?:we|feiertage|advent)|guten rutsch"
    "|bis (?:spater|demnachst|nachste woche)|alles liebe"
    "|gute nacht|good night|bonne nuit|ta-ra"
    "|cheerio|ttfn|atb|rgds|br|warmly|(?:until|till) next time|(?:speak|talk) soon"
    "|keep up the good work|happy (?:new year|easter)"
    "|have a (?:good|nice|great) (?:day|week|weekend|one)"
    "|(?:tres )?sportivement|bonne (?:continuation|annee)|tout de bon"
    "|a (?:tres )?(?:vite|bientot)|bonnes fetes|au plaisir"
    "|das war'?s (?:schon|fur heute)|that's all(?: for now)?|c'est tout"
)
_FROM = "(?:auch )?von(?: der)?|vom|a?us(?: de[mr])?|from|de"
_YOUR = "deine?|euer|eure|ihre?|your|ton|ta|votre"

_GREETING = re.compile(rf"(?:(?:{_HELLO}|{_DEAR}) )+(?:(?:{_EVERYONE}|{_TITLE}) )?")
_PARTING = re.compile(rf"(?:(?:{_THANKS}|{_BYE}) (?:(?:und|and|et) )?)+(?:(?:{_YOUR}|{_FROM}) )?")
_SIGNED = re.compile(rf"(?:{_YOUR}) ")
_THANKING = re.compile(rf"(?:{_THANKS}) ")
_OPENS_WITH_HELLO = re.compile(rf"(?:(?:{_HELLO}) )+")


def _words(text: str) -> list[str]:
    """No words at all, if the line is too long or holds a sign that says something."""
    return _WORD.findall(text) if len(text) <= _LONGEST and _PLAIN.fullmatch(text) else []


def _after(phrase: re.Pattern[str], words: Sequence[str]) -> Sequence[str] | None:
    """The words that follow the phrase, if they begin with it."""
    found = phrase.match(fold(" ".join(words)).replace("’", "'") + " ")
    return words[found[0].count(" ") :] if found else None


def _is_name(words: Sequence[str]) -> bool:
    """One or two words with a capital letter. In capitals throughout, two may be a sentence."""
    if len(words) > 2:  # titles and initials do not count
        words = [w for w in words if w.lower() not in _TITLES and not (len(w) == 1 and w.isupper())]
    if len(words) == 3 and words[1] in _IN_NAMES:
        words = words[::2]
    capitalised = [word for word in words if word[0].isupper()]
    shouted = [word for word in words if word.isupper() and len(word) > 1]
    return 0 < len(capitalised) == len(words) <= 2 and len(shouted) < 2


def is_greeting(text: str) -> bool:
    """As "Hallo Gerd,", but not "Hallo, ich bin krank" or "Lieber nicht"."""
    words = _words(text)
    rest = _after(_GREETING, words)
    if rest is None:
        return False
    if _after(_OPENS_WITH_HELLO, words) is None:
        return not text.isupper() and (_is_name(rest) or (not rest and len(words) > 1))
    return not rest or _is_name(rest) or (len(rest) == 1 and "," not in text.rstrip(", "))


def is_sign_off(text: str) -> bool:
    """As "Viele Grüße", "Danke und Gruß, Uwe" or "Deine Doris"."""
    return _signed(_words(text), _is_name) is not None


def _signed(words: Sequence[str], is_name: Callable[[Sequence[str]], bool]) -> bool | None:
    """Whether a sign-off holds a name. It is None if the words are no sign-off."""
    rest = _after(_PARTING, words)
    if rest is None:
        rest = _after(_SIGNED, words)
        return True if rest and len(rest) == 1 and is_name(rest) else None
    return bool(rest) if not rest or is_name(rest) else None


def greetings(lines: Iterable[Line]) -> set[int]:
    """The numbers of the lines that greet. Only the first written line of a part can."""
    first: dict[int, Line] = {}
    for line in lines:
        if line.text.strip():
            first.setdefault(line.part, line)
    return {line.number for line in first.values() if is_greeting(line.text) or _calls(line.text)}


def _calls(text: str) -> bool:
    """As "Gerd," does."""
    words = _words(text)
    return len(words) == 1 and words[0].istitle() and text.strip() == f"{words[0]},"


def sign_offs(
    lines: Iterable[Line], is_sender: Callable[[str], bool] = lambda _name: False
) -> set[int]:
    """The numbers of the lines that sign off, and of the name and phone number below.

    A word with no sign-off above it may be anything, so it counts only if `is_sender` knows it.
    """

    def is_known(words: Sequence[str]) -> bool:
        return near_end and 0 < len(words) <= 3 and is_sender(" ".join(words))

    written = [line for line in lines if line.text.strip()]
    found: set[int] = set()
    name_follows = False
    for index, line in enumerate(written):
        words, near_end = _words(line.text), index >= len(written) - _LAST_LINES
        signed = _signed(words, lambda rest: _is_name(rest) or is_known(rest))
        is_name = name_follows and _is_name(words) and not line.text.rstrip().endswith(("!", ":"))
        is_phone = bool(found and _PHONE.fullmatch(line.text))
        if signed is not None or is_name or is_phone or is_known(words):
            found.add(line.number)
        name_follows = signed is False and not line.in_subject
    return found


def name_at_end(lines: Iterable[Line]) -> str:
    """The last line, if it looks like nothing but a name."""
    last = ["", *(line.text.strip() for line in lines if line.text.strip())][-1]
    words = _words(last)
    return last if last == " ".join(words) and _is_name(words) and not last.isupper() else ""


def above_sign_off(lines: Sequence[Line], is_sender: Callable[[str], bool]) -> list[Line]:
    """A text up to where its writer signs off. Its first line always belongs to it.

    Thanks or a name may also stand amid a text, so they end it only if nothing else follows.
    """
    written = [line for line in lines if line.text.strip()][1:]
    signing = sign_offs(written, is_sender)
    said = max((line.number for line in written if line.number not in signing), default=-1)
    for line in (line for line in written if line.number in signing):
        words = _words(line.text)
        only_thanks = _after(_THANKING, words) == _after(_PARTING, words)
        if line.number > said or not only_thanks:
            return [above for above in lines if above.number < line.number]
    return list(lines)
