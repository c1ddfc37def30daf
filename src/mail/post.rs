//! The addresses that the server's mail comes from, and that replies go to.

use lettre::message::Mailbox;

/// In a Message-ID, this stands before the number of the last part that the letter's reader knows of.
pub(super) const MOVE_MARK: &str = ".after-move-";
/// This ends the tag of the address at which a player writes to his own side.
pub(super) const TEAM_MARK: &str = "-team";

/// The server's own address and site.
#[derive(Clone)]
pub struct Post {
    pub from: Mailbox,
    pub url: String,
}

impl Post {
    /// The server's address with a tag, as in `arbiter+TAG@example.org`.
    pub fn tagged_address(&self, tag: &str) -> String {
        format!("{}+{tag}@{}", self.from.email.user(), self.from.email.domain())
    }

    pub(super) fn team_address(&self, token: &str) -> String {
        self.tagged_address(&format!("{token}{TEAM_MARK}"))
    }

    /// The name that the arbiter gives a mail server. Many servers refuse one that is not a real host's.
    pub fn host_name(&self) -> String {
        if let Ok(site) = reqwest::Url::parse(&self.url)
            && let Some(host) = site.domain()
            && host.contains('.')
        {
            return host.into();
        }
        self.from.email.domain().into()
    }
}
