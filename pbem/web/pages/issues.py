"""The issues that have gone out."""

from flask import Blueprint
from werkzeug.wrappers import Response

from pbem.issue import Issue
from pbem.office.rounds import archive, publishing
from pbem.web.papers import paper, published
from pbem.web.request_context import current, leaf, not_found, page

_ISSUES_ON_A_PAGE = 10  # each is loaded for its headline

blueprint = Blueprint("issues", __name__)


@blueprint.get("/issues")
def index() -> Response:
    zine = current().zine
    numbers = leaf(published(zine.read())[::-1], _ISSUES_ON_A_PAGE)
    files = (zine.store.file(publishing.issue_file(number)) for number in numbers.rows)
    return page("issues", leaf=numbers, issues=map(Issue.model_validate_json, files))


@blueprint.get("/issues/<int:number>.<any(html, txt, pdf, json):form>")
def issue(number: int, form: str) -> Response:
    zine = current().zine
    if number not in published(zine.read()):
        not_found()
    if form == "json":
        return Response(
            zine.store.file(publishing.record_file(number)), mimetype="application/json"
        )
    typeset = zine.home / archive.FOLDER / f"{number:04}.pdf"
    if form == "pdf" and typeset.is_file():
        return Response(typeset.read_bytes(), mimetype="application/pdf")
    return paper(publishing.issue_file(number), form)
