//! The spellings of an address that reach one mailbox.

const GMAIL: [&str; 2] = ["gmail.com", "googlemail.com"];

/// A player who is written to at `name+tag@` replies from `name@`. Gmail also ignores dots, and has two domains.
pub fn is_same_mailbox(first: &str, second: &str) -> bool {
    mailbox_of(first) == mailbox_of(second)
}

/// Those at which another spelling of this address may be, in small letters.
pub fn domains_of(address: &str) -> Vec<String> {
    match mailbox_of(address) {
        (_, domain) if domain == GMAIL[0] => GMAIL.map(String::from).into(),
        (_, domain) => vec![domain],
    }
}

fn mailbox_of(address: &str) -> (String, String) {
    let address = address.to_lowercase();
    let (user, domain) = address.rsplit_once('@').unwrap_or((&address, ""));
    let user = user.split_once('+').map_or(user, |(user, _)| user);
    match GMAIL.contains(&domain) {
        true => (user.replace('.', ""), GMAIL[0].into()),
        false => (user.into(), domain.into()),
    }
}
