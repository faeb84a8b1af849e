"""What to tell someone whose mail could not be read."""

from pbem.reading.mail import MAX_DEPTH, MAX_MAIL_BYTES, MAX_PARTS, MAX_TEXT_BYTES, Obstacle
from pbem.text import Text, _

# Beside a readable order, these are only attachments.
HARMLESS = {Obstacle.DOCUMENT, Obstacle.PICTURE, Obstacle.WINMAIL}


def explain(obstacle: Obstacle) -> Text:
    cause = {
        Obstacle.TOO_LARGE: _("Your mail is larger than {n} MB.", n=MAX_MAIL_BYTES // 10**6),
        Obstacle.TOO_MUCH_TEXT: _(
            "Your mail has more than {n} MB of text.", n=MAX_TEXT_BYTES // 10**6
        ),
        Obstacle.TOO_MANY_PARTS: _("Your mail has more than {n} parts.", n=MAX_PARTS),
        Obstacle.TOO_DEEP: _("Your mail is nested more than {n} levels deep.", n=MAX_DEPTH),
        Obstacle.ENCRYPTED: _("Your mail is encrypted, and the zine has no key."),
        Obstacle.WINMAIL: _("Your mail came as winmail.dat, which is Outlook's rich text."),
        Obstacle.DOCUMENT: _("The zine cannot read PDF or office files."),
        Obstacle.PICTURE: _("The zine cannot read pictures."),
    }[obstacle]
    return _("{cause} Please type your order as plain text into a short mail.", cause=cause)
