"""Serves an issue or a draft as HTML, text or PDF."""

from werkzeug.wrappers import Response

from pbem.office.views.issues import StoredIssue

# A mail's styles are in its tags. It may do nothing else, even if it is opened by itself.
_MAIL_POLICY = (
    "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; "
    "form-action 'none'; base-uri 'none'; frame-ancestors 'self'"
)


def printed(issue: StoredIssue, form: str) -> Response:
    if form == "txt":
        return Response(issue.text(), mimetype="text/plain")
    if form == "pdf":
        return Response(issue.pdf(), mimetype="application/pdf")
    headers = {"Content-Security-Policy": _MAIL_POLICY}
    return Response(issue.html(), mimetype="text/html", headers=headers)
