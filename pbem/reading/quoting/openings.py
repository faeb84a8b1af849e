"""Finds openings: the dividing line, headers or attribution that begin an earlier mail."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pbem.reading.quoting.attributions import ADDRESS, DATE, LONGEST, TIME, attribution_length

LOOK_AHEAD = 14  # the most lines that an opening may have

_FORWARDED = (
    r"forwarded|weitergeleitet|transf[ée]r|transmis|réexpédié|doorgestuurd|reenviad|inoltrat|encaminhad"
    r"|przekazan|vidarebefordra|videresend|välitetty|přeposlan|пересылаем|пересланн"
)
_ORIGINAL = (
    r"origin|ursprüng|oorspronkelijk|oryginal|ursprunglig|opp?rin[dn]elig|alkuperäi|původní"
    r"|eredeti|исходное|reply message|antwortnachricht"
    # Nobody heads his own text with "message" in a language that the zine does not speak.
    r"|mensa[jg]e|messaggio|mesaj|meddel|melding|viesti|wiadomość|zpráva|správa|üzenet|ileti|poruka"
    r"|[\u0370-\u1fff\u3040-\ud7af]"
)
_DIVIDER = re.compile(
    rf"(?<![-‐_=])[-‐_=]{{2,}}+ ?(?:[^\W\d]++[ '’-]){{0,3}}(?:{_ORIGINAL}|{_FORWARDED})"
    r"[^\n]{0,80}?[-‐_=]{2}",
    re.IGNORECASE,
)
_BARE_DIVIDER = re.compile(
    rf"(?:(?:begin|anfang|début|inizio|inicio)\b[^:]{{0,20}}(?:{_FORWARDED})[^:]{{0,20}}"
    r"|(?:original|forwarded|ursprüngliche|weitergeleitete)[ -]?(?:message|nachricht)"
    r"|(?:message|mail) (?:d['’]origine|original|transféré)) ?:?",
    re.IGNORECASE,
)
_EMPHASIS = re.compile(r"^[*/] ?| ?[*/]$|\*")  # how plain text shows bold and italics
_SCISSORS = re.compile(r"^[-=]*+8<(?=[-=]{2})")
_FORWARD = re.compile(_FORWARDED, re.IGNORECASE)
_RULE = re.compile(r"[-_=—─]{4,}+|--++[^-\d]{1,60}--++")

_LABELS = {
    "from": "from|von|de|van|da|od|från|fra|lähettäjä|feladó|от|kimden|absender|expéditeur|发件人"
    "|de la|saatja|nuo|šalje",
    "date": "date|sent|datum|gesendet|gesendet am|envoyé|envoyé le|verzonden|enviado|enviado el"
    "|enviada|fecha|data|inviato|wysłano|skickat|sendt|dato|lähetetty|odesláno|отправлено|дата"
    "|发送时间|gönderildi|elküldve|trimis|odoslané|poslano",
    "to": "to|an|à|a|pour|aan|para|do|till|til|komu|кому|empfänger|destinataire|收件人"
    "|kime|címzett|către|vastaanottaja",
    "subject": "subject|betreff|thema|objet|sujet|onderwerp|asunto|assunto|oggetto|temat|ämne"
    "|emne|aihe|předmět|тема|主题|konu|tárgy|subiect|predmet",
    "other": "cc|kopie|copie à|reply-to|antwort an|répondre à|return-path|received|message-id",
}
_MEANINGS = {label: meaning for meaning, labels in _LABELS.items() for label in labels.split("|")}
_LABELLED = re.compile(r"\*?([^\W\d][^\d:：*]{0,24}+)\*?[:：]\*?(.*)")
_RUN_ON_LABEL = re.compile(
    rf"(?:{_LABELS['date']}|{_LABELS['subject']}|\bto|\ban|\bà) ?:", re.IGNORECASE
)
_LABEL_END = re.compile(r"[^\W\d]{2} ?(?<!mailto)[:：](?!//)")
_LATIN = re.compile(r"[\0-\u024f]")
_STAMP = re.compile(r"[\d./-]{8,10},? \d\d?:\d\d(?::\d\d)?(?: [AP]M)?")


@dataclass(frozen=True)
class Opening:
    length: int  # in lines
    is_forward: bool


def divider_start(text: str) -> int:
    """Where a divider begins in the line, or 0. Some phones put it right after the new text."""
    found = _DIVIDER.search(text) if "----" in text else None
    return found.start() if found and re.search(r"\w", text[: found.start()]) else 0


def opening_at(texts: Sequence[str]) -> Opening | None:
    """The opening that begins with the first of these stripped lines."""
    first = _SCISSORS.sub("", _EMPHASIS.sub("", texts[0][:LONGEST]))
    named = bool(_DIVIDER.match(first) or _BARE_DIVIDER.fullmatch(first))
    if (rule := _RULE.match(first)) and _header_block([first[rule.end() :].strip()], ruled=True):
        return Opening(1, bool(_FORWARD.search(rule[0])))
    if not (named or _RULE.fullmatch(first)):
        length = (
            _header_block(texts, ruled=False) or attribution_length(texts) or _lotus_notes(texts)
        )
        return Opening(length, is_forward=False) if length else None
    start = next((index for index, text in enumerate(texts) if index and text), 0)
    rest = texts[start:]
    length = start and (_header_block(rest, ruled=True) or attribution_length(rest))
    if length or named or attribution_length([first]):
        return Opening(start + length if length else 1, bool(_FORWARD.search(first)))
    return None


def may_hold_order(text: str) -> bool:
    """Whether it has more numbers than a date and a time do."""
    return len(re.findall(r"\d+", text)) > 10


def _header_block(texts: Sequence[str], *, ruled: bool) -> int:
    """The number of lines in the block of headers that begins here, or 0.

    A block is recognised by labels that we know, or else by having an address and a time.
    """
    first = _field(texts[0])
    if not first:
        return 0
    meaning, value = first
    # Some programs run the headers together on one line.
    if len(_LABEL_END.findall(value)) >= 2 and ADDRESS.search(value) and _is_moment(value):
        return 1
    if meaning == "from" and len(_RUN_ON_LABEL.findall(value)) >= 2:
        return 1
    # Outlook may give no address. Labels in a non-Latin script are then a sign of headers.
    foreign = not _LATIN.match(texts[0].lstrip("*"))
    if not (meaning or ruled or foreign or ADDRESS.search(value) or _is_moment(value)):
        return 0
    fields, length, gap = [first], 1, 0
    for index, text in enumerate(texts[1:], start=1):
        found = _field(text)
        # An unknown label after more empty lines than the block uses is part of the mail's text.
        close = gap <= (not texts[1])
        if found and (found[0] or (close and not may_hold_order(found[1]))):
            fields.append(found)
            length, gap = index + 1, 0
        elif (gap := gap + 1) > 2:
            break
    meanings = {meaning for meaning, _ in fields if meaning}
    address = any(ADDRESS.search(value) for _, value in fields)
    moment = any(_is_moment(value) for _, value in fields)
    signs = address + moment + ruled + foreign
    if "from" in meanings and len(meanings) + bool(signs) >= 3:
        return length
    if (len(meanings) >= 2 and (address or moment)) or (len(fields) >= 2 and address and moment):
        return length
    return length if moment and signs >= 2 and len(fields) + ruled >= 4 else 0


def _field(text: str) -> tuple[str, str] | None:
    """The meaning of a line's label, if it is known, and its value."""
    found = _LABELLED.match(text[:LONGEST])
    if not found or len(found[1].split()) > 3:
        return None
    meaning = _MEANINGS.get(found[1].strip().lower(), "")
    if meaning == "from" and found[2].strip()[:1].isdigit() and "@" not in found[2]:
        return None  # "From: 1 May", in a note about holidays
    return meaning, found[2]


def _is_moment(text: str) -> bool:
    return bool(DATE.search(text) and (TIME.search(text) or re.search(r" \d\d?\.\d\d$", text)))


def _lotus_notes(texts: Sequence[str]) -> int:
    """Lotus Notes heads old text with the sender and the time, on two lines without labels."""
    stamped = len(texts) > 1 and _STAMP.fullmatch(texts[1])
    return 2 if stamped and texts[0].endswith(">") and ADDRESS.search(texts[0][:LONGEST]) else 0
