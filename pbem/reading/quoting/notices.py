"""What gateways, virus scanners and firms add to a mail.

Such text reaches nobody, so the rules are narrow: in doubt, a passage is the sender's own.
"""

import re
from collections.abc import Iterator

from pbem.lines import Origin
from pbem.reading.mail import RawLine
from pbem.reading.quoting.openings import may_hold_order

_MAIL = r"mail|message|nachricht|courriel|sender|expéditeur|bericht"
_STRANGERS = r"organi[sz]a|unternehm|firma|company|entreprise|verein|network|netzwerk|links|liens"
_ALERT = r"^\W*(?:caution|warning|attention|achtung|vorsicht|warnung|hinweis|avertissement|extern)"
_OUTSIDE = r"extern|außerhalb|ausserhalb|outside|extérieur"
# A notice has all the patterns of one row.
_SIGNS = (
    (_OUTSIDE, _MAIL, rf"{_ALERT}|{_STRANGERS}|^\W*(?:this|diese|ce|cet) \S+ (?:\S+ ){{0,5}}ext"),
    (r"\b(?:links?|liens?)\b", "attachment|anhäng|anlagen|pièces? jointe", "sender|expéditeur"),
    (r"learn why this is important|warum dies wichtig ist|pourquoi c.est important|pfptbanner",),
    (
        r"vir(?:us|en)",
        r"geprüft|überprüft|checked|scanned|vérifié|analysé|virus-?free|virenfrei|sans virus",
        r"^\W*(?:this|diese|ce|cet|l.absence|no virus|vir|sans)",
    ),
    (r"^\W*(?:https?://)?(?:www\.)?(?:avast|avg)\.com\S*$",),
    (
        r"confidenti|vertraulich|privileged|irrtümlich|in error|par erreur",
        r"recipient|addressee|intended|adressat|empfänger|destinataire",
        _MAIL,
        r"^.{120}",
    ),
    (r"unauthori[sz]ed|unerlaubte|unbefugte|non autorisée", "prohibited|gestattet|interdit", _MAIL),
    (r"\bHR[AB] ?\d|\bust\.?-?id|\bsiret\b|^(?:sitz der gesellschaft|registered (?:in|office))",),
    (r"^(?:geschäftsführ\w+|vorstand|registergericht|vorsitzende\w* des aufsichtsrat\w*) ?:",),
    (r"environment|umwelt|environnement", "print|druck|imprim", _MAIL),
    (r"received this message because|diese nachricht, weil|recevez ce message, car",),
)
_NOTICES = [[re.compile(sign, re.IGNORECASE) for sign in signs] for signs in _SIGNS]
_PERSONAL = re.compile(
    r"\A\W*P\.?[ -]?S\b|\b(?:ich|mir|mich|mein\w*|I|my|je|j['’]\w+|mon|mes)\b(?![.@])",
    re.IGNORECASE,
)
_SENTENCE_END = re.compile(r"(?:[.!?>]|important|wichtig ist)$")
_FORMAL = re.compile(rf"\b(?:If you|Sie|vous)\b|{_MAIL}")
_WRAPPED = range(55, 101)  # the lengths of lines that a program has wrapped
_NARROWEST = 68
_LONGEST = 3000
_ENDS = 30  # passages at each end of the text, where notices are put


def mark_notices(lines: list[RawLine]) -> None:
    passages = list(_passages(lines))
    for passage in passages[:_ENDS] + passages[_ENDS:][-_ENDS:]:
        if _is_notice(" ".join(line.text.strip() for line in passage)):
            for line in passage:
                line.origin = Origin.SIGNATURE


def _is_notice(text: str) -> bool:
    if len(text) > _LONGEST or _PERSONAL.search(text):
        return False
    if may_hold_order(re.sub(r"https?://\S+", "", text)):
        return False
    return any(all(sign.search(text) for sign in signs) for signs in _NOTICES)


def _passages(lines: list[RawLine]) -> Iterator[list[RawLine]]:
    """Each new line with those that go on with it. No empty line need follow a banner."""
    passage: list[RawLine] = []
    for line in lines:
        is_new = line.origin is Origin.NEW and not line.is_blank
        if passage and not (is_new and _goes_on(passage[-1].text.strip(), line.text.strip())):
            yield passage
            passage = []
        if is_new:
            passage.append(line)
    if passage:
        yield passage


def _goes_on(above: str, text: str) -> bool:
    if len(above) not in _WRAPPED or _PERSONAL.match(text) or may_hold_order(text):
        return False
    if len(above) + len(text.split()[0]) < _NARROWEST:  # the next word would have had room
        return False
    if _SENTENCE_END.search(above):
        return len(text) in _WRAPPED and bool(_FORMAL.search(text))
    return text[0].islower() or len(text) in _WRAPPED or text.endswith(".")
