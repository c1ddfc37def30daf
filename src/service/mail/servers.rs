//! A mail server that cannot be used is left alone as a whole, and not tried once for each letter.

use chrono::TimeDelta;

use super::retries::{cause_in_brief, next_try};
use crate::mail::ServerFault;
use crate::service::{Result, Service, now};
use crate::store::server_faults::{Fault, Protocol};
use crate::store::{self, Db};

/// Providers lock an account after five refusals in ten minutes. This allows two each to SMTP and IMAP.
const AFTER_REFUSED_SIGN_IN: TimeDelta = TimeDelta::minutes(6);
const LONGEST_PAUSE: TimeDelta = TimeDelta::minutes(5);

impl Service {
    /// Called when the service starts, since the settings may have been mended meanwhile.
    pub async fn forget_server_faults(&self) -> Result<()> {
        Ok(store::server_faults::clear_all(&mut *self.pool.acquire().await?).await?)
    }
}

/// Notes that a server cannot be used, and when to try it again. Returns the cause as it is stored.
pub(super) async fn note_fault(db: &mut Db, protocol: Protocol, fault: &ServerFault) -> Result<String> {
    let attempts = store::server_faults::attempts(db, protocol).await?;
    let due_at = match (fault, protocol) {
        (ServerFault::SignIn(_), _) => now() + AFTER_REFUSED_SIGN_IN,
        (ServerFault::Unusable(_), Protocol::Smtp) => next_try(attempts).min(now() + LONGEST_PAUSE),
        // Looks at the mailbox are spaced already.
        (ServerFault::Unusable(_), Protocol::Imap) => now(),
    };
    let fault =
        Fault { protocol, since: now(), attempts: attempts + 1, due_at, error: cause_in_brief(fault) };
    store::server_faults::note(db, &fault).await?;
    Ok(fault.error)
}
