from pbem.lines import Line, Origin
from tests.games.sang.field import Field


def test_a_correction_in_the_quote_is_noticed_but_not_his_own_quoted_report():
    def quoted(ee):
        form = f"RESULT against Bob\nWinner: me\nMY ARMY\nEE lost: {ee}\nHIS ARMY\nEE lost: 42"
        return form, [Line(n, text, Origin.QUOTED) for n, text in enumerate(form.split("\n"))]

    field = Field.duel()
    field.send("Anne", quoted(24)[0])
    assert not field.game.misplaced(field.round, "Anne", quoted(24)[1])
    assert field.game.misplaced(field.round, "Anne", quoted(20)[1])
