//! The spellings of an address that reach one mailbox.

const GMAIL: [&str; 2] = ["gmail.com", "googlemail.com"];

/// A player who is written to at `name+tag@` replies from `name@`. Gmail also ignores dots, and has two domains.
pub fn is_same_mailbox(first: &str, second: &str) -> bool {
    mailbox_of(first) == mailbox_of(second)
}

/// The domains, in small letters, that another spelling of this address may have.
pub fn domains_of(address: &str) -> Vec<String> {
    let (_, domain) = mailbox_of(address);
    if domain == GMAIL[0] { GMAIL.map(String::from).into() } else { vec![domain] }
}

/// The user and the domain, spelt the same for every address of one mailbox.
fn mailbox_of(address: &str) -> (String, String) {
    let address = address.to_lowercase();
    let (user, domain) = address.rsplit_once('@').unwrap_or((&address, ""));
    let user = user.split_once('+').map_or(user, |(user, _)| user);
    if GMAIL.contains(&domain) {
        (user.replace('.', ""), GMAIL[0].into())
    } else {
        (user.into(), domain.into())
    }
}
