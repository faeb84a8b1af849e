"""An issue or a draft, as readers get it."""

import email
import email.policy

from werkzeug.wrappers import Response

from pbem.letter import Letter, Recipient
from pbem.office.zine.transaction import Transaction
from pbem.rendering.printer import Printer
from pbem.web.request_context import current

# A mail's styles are in its tags. It may do nothing else, even if it is opened by itself.
_MAIL_POLICY = (
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
)


def published(tx: Transaction) -> range:
    return range(tx.state.first_issue, tx.round.issue)


def paper(file: str, form: str) -> Response:
    """`form` is html, txt or pdf. The language is the zine's, not the desk's."""
    zine = current().zine
    settings = zine.settings.zine
    printer = Printer(settings, zine.store.file, zine.home)
    if form == "txt":
        return Response(printer.issue_text(file, settings.language), mimetype="text/plain")
    if form == "pdf":
        return Response(printer.issue_pdf(file, settings.language), mimetype="application/pdf")
    reader = Recipient(address=settings.address, language=settings.language, attachments=False)
    letter = Letter(token="desk", date=zine.clock(), to=reader, subject="", issue=file)
    html = email.message_from_bytes(printer.mail(letter), policy=email.policy.default).get_body()
    assert html
    headers = {"Content-Security-Policy": _MAIL_POLICY}
    return Response(html.get_content(), mimetype="text/html", headers=headers)
