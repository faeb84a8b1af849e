"""Finding the folder into which the provider sorts suspected spam."""

from imapclient import IMAPClient

from pbem.parsing.names import fold

_USUAL_NAMES = (
    *("Junk", "Spam", "Junk E-Mail", "Junk Email", "Junk Mail", "Bulk", "Bulk Mail"),
    *("Spamverdacht", "Junk-E-Mail", "Unerwünscht", "Unerwünschte E-Mail"),
    *("Courrier indésirable", "Indésirables", "Indésirable", "Pourriel", "Pourriels"),
)


def find_junk(client: IMAPClient, named: str | None) -> str | None:
    """The named folder, else the one that the server flags, else one with a usual name."""
    flagged: list[str] = []
    by_name: dict[str, str] = {}
    for flags, delimiter, name in client.list_folders():
        marks = {flag.lower() for flag in flags}
        if marks & {b"\\noselect", b"\\nonexistent"}:
            continue
        if name == named:
            return named
        if b"\\junk" in marks:
            flagged.append(name)
        # Some servers keep every folder below the inbox.
        by_name[fold(name).removeprefix("inbox" + (delimiter or b".").decode())] = name
    wished = [by_name[fold(named)]] if named and fold(named) in by_name else []
    usual = [by_name[fold(name)] for name in _USUAL_NAMES if fold(name) in by_name]
    return next(iter(wished + flagged + usual), None)
