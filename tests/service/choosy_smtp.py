"""An SMTP server for the tests, with a provider's limits."""

from aiosmtpd.handlers import Mailbox


class Choosy(Mailbox):
    has_been_at_its_limit = False

    async def handle_DATA(self, server, session, envelope):
        if session.host_name != "example.org":
            return "550 5.7.1 Greet with a host's name"
        if not self.has_been_at_its_limit:
            self.has_been_at_its_limit = True
            return "550 5.4.5 Daily user sending limit exceeded"
        if b"Content-Disposition: attachment" in envelope.content:
            return "552 5.7.0 This message was blocked"
        return await super().handle_DATA(server, session, envelope)
