//! The types of a request's fields. Each checks its value as it is read.

use std::ops::Deref;

use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::faults::expected;
use crate::input::{is_address, limits, printable};
use crate::mail::is_zone;
use crate::moves::Seq;
use crate::record::Key;

/// Declares a string that is read through a function, which tidies it or says what is wrong with it.
macro_rules! checked_text {
    ($(#[$doc:meta])* $name:ident, $check:ident) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $name(String);

        impl<'de> Deserialize<'de> for $name {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $check(&String::deserialize(deserializer)?).map(Self).map_err(D::Error::custom)
            }
        }

        impl Deref for $name {
            type Target = str;

            fn deref(&self) -> &str {
                &self.0
            }
        }

        impl From<$name> for String {
            fn from(text: $name) -> Self {
                text.0
            }
        }
    };
}

checked_text! {
    /// A name or an id: one short line, kept exactly as it was given.
    Name, check_name
}

checked_text! {
    /// One mail address.
    Address, check_address
}

checked_text! {
    /// What someone has to say, in any number of lines.
    Words, check_words
}

checked_text! {
    /// The secret at the end of a link. The whole link may be given.
    LinkSecret, secret_of_link
}

checked_text! {
    /// Such as Europe/Madrid.
    TimeZone, check_time_zone
}

fn check_length(text: &str, most: usize) -> Result<(), String> {
    if text.chars().count() > most {
        return Err(format!("this is over the limit of {most} characters"));
    }
    Ok(())
}

fn check_name(text: &str) -> Result<String, String> {
    if text.trim().is_empty() {
        return Err("this may not be blank".into());
    }
    check_length(text, limits::NAME)?;
    if text.contains(char::is_control) {
        return Err("this may not hold line breaks or control characters".into());
    }
    Ok(text.into())
}

fn check_address(text: &str) -> Result<String, String> {
    check_name(text)?;
    let address = text.trim();
    if !is_address(address) {
        return Err("expected one address, such as player@example.org".into());
    }
    Ok(address.into())
}

fn check_words(text: &str) -> Result<String, String> {
    let text = text.trim();
    if text.is_empty() {
        return Err("say something".into());
    }
    check_length(text, limits::WORDS)?;
    Ok(text.lines().map(printable).collect::<Vec<_>>().join("\n"))
}

fn secret_of_link(link: &str) -> Result<String, String> {
    Ok(link.trim().rsplit('/').next().unwrap_or_default().into())
}

fn check_time_zone(text: &str) -> Result<String, String> {
    let zone = check_name(text)?;
    if !is_zone(&zone) {
        return Err("expected a time zone such as Europe/Madrid".into());
    }
    Ok(zone)
}

/// An Ed25519 public key, as in an OpenSSH `.pub` file.
pub struct PublicKey(pub Key);

impl<'de> Deserialize<'de> for PublicKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Key::parse(&String::deserialize(deserializer)?).map(Self).map_err(D::Error::custom)
    }
}

/// A whole number from `LEAST` to `MOST`. It may be written with a point, as `3.0`.
#[derive(Clone, Copy)]
pub struct Between<T, const LEAST: i64, const MOST: i64>(T);

impl<T, const LEAST: i64, const MOST: i64> Between<T, LEAST, MOST> {
    pub fn get(self) -> T {
        self.0
    }
}

impl<'de, T: TryFrom<i64>, const LEAST: i64, const MOST: i64> Deserialize<'de> for Between<T, LEAST, MOST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        if let Some(number) = value.as_f64()
            && number.fract() == 0.0
            && (LEAST..=MOST).contains(&(number as i64))
            && let Ok(number) = T::try_from(number as i64)
        {
            return Ok(Self(number));
        }
        Err(D::Error::custom(expected(format_args!("a whole number from {LEAST} to {MOST}"), &value)))
    }
}

/// The number of one of a game's parts.
pub type PartNumber = Between<Seq, 1, { i32::MAX as i64 }>;

/// For a field with `#[serde(default)]`, so that a null too gives the default.
pub fn null_as_default<'de, D, T>(deserializer: D) -> Result<T, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + Default,
{
    Ok(Option::deserialize(deserializer)?.unwrap_or_default())
}
