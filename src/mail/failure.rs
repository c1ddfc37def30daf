//! Why a letter or a webhook call did not go, and what to do about it.

use std::time::Duration;

/// Why a mail server cannot be used at all, whatever the message.
#[derive(Debug, thiserror::Error)]
pub enum ServerFault {
    #[error("signing in failed: {0}")]
    SignIn(String),
    #[error("{0}")]
    Unusable(String),
}

impl ServerFault {
    pub(super) fn sign_in(cause: impl std::fmt::Display) -> Self {
        Self::SignIn(cause.to_string())
    }

    pub fn unusable(cause: impl std::fmt::Display) -> Self {
        Self::Unusable(format!("{cause:#}"))
    }
}

/// Why one message did not go.
pub struct Failure {
    pub cause: String,
    pub remedy: Remedy,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remedy {
    TryAgain,
    /// Try again, but no sooner than the receiver has asked.
    TryAfter(Duration),
    /// The message is too large, or its attachments are not let through.
    LeaveOutFiles,
    /// The receiver will never take this one, and may take others.
    Skip,
    /// The recipient does not exist, or the message cannot be written. Trying again would not help.
    GiveUp,
}

impl Failure {
    /// One that may pass, so the message is tried again.
    pub fn passing(cause: impl std::fmt::Display) -> Self {
        Self { cause: format!("{cause:#}"), remedy: Remedy::TryAgain }
    }

    /// One that will not pass, so the message is given up.
    pub fn lasting(cause: impl std::fmt::Display) -> Self {
        Self { remedy: Remedy::GiveUp, ..Self::passing(cause) }
    }
}

impl Remedy {
    /// Servers answer 550 to a daily limit and to a fault in our own address too. So a letter is given up only when
    /// the enhanced code, of RFC 3463, blames its recipient.
    pub(super) fn for_reply(code: &str, text: &str) -> Self {
        let has_any =
            |codes: &[&str]| text.split([' ', '-', '(', ')', '#']).any(|word| codes.contains(&word));
        let lower_case = text.to_lowercase();
        let is_too_large = code == "552" || has_any(&["5.2.3", "5.3.4"]);
        let blames_files = code.starts_with('5')
            && ["attachment", "file type", "virus"].iter().any(|word| lower_case.contains(word));
        let blames_recipient = has_any(&["5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"])
            && !lower_case.contains("sender");
        if is_too_large || blames_files {
            Self::LeaveOutFiles
        } else if blames_recipient {
            Self::GiveUp
        } else {
            Self::TryAgain
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Remedy;

    #[test]
    fn a_letter_is_given_up_only_for_its_recipient() {
        for (reply, remedy) in [
            ("550 5.4.5 Daily user sending limit exceeded", Remedy::TryAgain),
            ("553 5.7.1 Sender address rejected: not owned by user", Remedy::TryAgain),
            ("550 5.1.1 Sender address rejected: user unknown", Remedy::TryAgain),
            ("550 Rejected", Remedy::TryAgain),
            ("535 5.7.8 Bad credentials", Remedy::TryAgain),
            ("550 5.1.1 No such user", Remedy::GiveUp),
            ("552 5.7.0 This message was blocked", Remedy::LeaveOutFiles),
            ("554 5.3.4 Message too big", Remedy::LeaveOutFiles),
        ] {
            assert_eq!(Remedy::for_reply(&reply[..3], reply), remedy, "{reply}");
        }
    }
}
