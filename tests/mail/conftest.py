import pytest

from tests.mail.fake_servers import Mailbox, local


@pytest.fixture(params=["embedded", "real"])
def box(request):
    if request.param == "real":
        rig = request.getfixturevalue("rig")
        address = rig.address()
        mailbox = Mailbox(rig.imap_account(address, "none"), rig.smtp_account(address))
    else:
        servers = request.getfixturevalue("servers")
        mailbox = Mailbox(local(servers.imap_port), local(servers.smtp_port))
    yield mailbox
    mailbox.owner.shutdown()
