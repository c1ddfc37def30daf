//! OpenSSH keys and SSHSIG signatures, Ed25519 only.

use ssh_key::private::Ed25519Keypair;
use ssh_key::{Algorithm, HashAlg, LineEnding, PrivateKey, PublicKey, SshSig};

use crate::input::decode;

pub const DISPATCH_NAMESPACE: &str = "pbem-arbiter";
pub const RECEIPT_NAMESPACE: &str = "pbem-arbiter-receipt";

const BEGIN: &str = "-----BEGIN SSH SIGNATURE-----";
const END: &str = "-----END SSH SIGNATURE-----";
/// The width at which `ssh-keygen` folds its armour.
const ARMOUR_WIDTH: usize = 70;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key(PublicKey);

impl Key {
    /// Reads the line of a `.pub` file. Its comment, often a user and a host, is dropped.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.contains("PRIVATE KEY") {
            return Err(
                "this is a private key, which must stay secret; send the line in its .pub file".into()
            );
        }
        let words: Vec<_> = text.trim_start_matches('\u{feff}').split_whitespace().take(2).collect();
        match PublicKey::from_openssh(&words.join(" ")) {
            Ok(key) if key.algorithm() == Algorithm::Ed25519 => Ok(Self(key)),
            _ => Err("expected an Ed25519 public key, a line that starts \"ssh-ed25519 AAAA\"".into()),
        }
    }

    pub fn fingerprint(&self) -> String {
        self.0.fingerprint(HashAlg::Sha256).to_string()
    }
}

impl std::fmt::Display for Key {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0.to_openssh().map_err(|_| std::fmt::Error)?)
    }
}

pub struct Signature {
    parsed: SshSig,
    /// As `ssh-keygen` would have written it.
    pub armour: String,
}

impl Signature {
    /// Forgives what mail and editors do to the armour: line ends, blanks and a byte-order mark.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        let squeeze =
            |text: &str| text.chars().filter(|c| !c.is_whitespace() && *c != '\u{feff}').collect::<String>();
        let text = squeeze(&decode(bytes));
        let body = text.split_once(&squeeze(BEGIN)).and_then(|(_, rest)| rest.split_once(&squeeze(END)));
        let (body, _) = body.ok_or(format!("expected an SSH signature, from \"{BEGIN}\" to \"{END}\""))?;
        let lines: Vec<_> = body.as_bytes().chunks(ARMOUR_WIDTH).map(String::from_utf8_lossy).collect();
        let armour = format!("{BEGIN}\n{}\n{END}\n", lines.join("\n"));
        match SshSig::from_pem(&armour) {
            Ok(parsed) if parsed.algorithm() == Algorithm::Ed25519 => Ok(Self { parsed, armour }),
            _ => Err("the signature is damaged, or was not made with an Ed25519 key".into()),
        }
    }

    /// The key that signed exactly these bytes. The caller must still check whose key it is.
    pub fn signer(&self, namespace: &str, bytes: &[u8]) -> Result<Key, String> {
        if self.parsed.namespace() != namespace {
            return Err(format!("the signature was made for another purpose; sign with -n {namespace}"));
        }
        let key = PublicKey::from(self.parsed.public_key().clone());
        key.verify(namespace, bytes, &self.parsed)
            .map_err(|_| "the signature does not match; the signed file has changed since")?;
        Ok(Key(key))
    }
}

pub struct SecretKey(PrivateKey);

impl SecretKey {
    pub fn from_seed(seed: &[u8; 32]) -> Self {
        Self(Ed25519Keypair::from_seed(seed).into())
    }

    pub fn parse(text: &str) -> anyhow::Result<Self> {
        match PrivateKey::from_openssh(text) {
            Ok(key) if key.algorithm() == Algorithm::Ed25519 => Ok(Self(key)),
            _ => anyhow::bail!("expected an OpenSSH Ed25519 private key"),
        }
    }

    pub fn to_openssh(&self) -> anyhow::Result<String> {
        Ok(self.0.to_openssh(LineEnding::LF)?.to_string())
    }

    pub fn has_passphrase(&self) -> bool {
        self.0.is_encrypted()
    }

    pub fn public(&self) -> Key {
        Key(self.0.public_key().key_data().clone().into())
    }

    /// Returns the armoured signature.
    pub fn sign(&self, namespace: &str, bytes: &[u8]) -> anyhow::Result<String> {
        Ok(self.0.sign(namespace, HashAlg::Sha512, bytes)?.to_pem(LineEnding::LF)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn signed() -> (Key, String) {
        let secret = SecretKey::from_seed(&[7; 32]);
        (secret.public(), secret.sign(DISPATCH_NAMESPACE, b"dispatch\n").unwrap())
    }

    #[test]
    fn mangled_armour_is_forgiven() {
        let (key, armour) = signed();
        let mangled = [
            armour.replace('\n', "\r\n"),
            armour.replace('\n', " "),
            format!("\u{feff}\n  {}\n\n", armour.replace('\n', " \t\n  ")),
        ];
        for text in mangled {
            let signature = Signature::parse(text.as_bytes()).unwrap();
            assert_eq!(signature.armour, armour);
            assert_eq!(signature.signer(DISPATCH_NAMESPACE, b"dispatch\n"), Ok(key.clone()));
        }
    }

    #[test]
    fn the_signed_bytes_and_the_namespace_are_not() {
        let signature = Signature::parse(signed().1.as_bytes()).unwrap();
        assert!(
            signature.signer(DISPATCH_NAMESPACE, b"dispatch\r\n").unwrap_err().contains("does not match")
        );
        assert!(signature.signer(RECEIPT_NAMESPACE, b"dispatch\n").unwrap_err().contains("another purpose"));
    }

    #[test]
    fn a_public_key_loses_its_comment() {
        let (key, _) = signed();
        assert_eq!(Key::parse(&format!(" {key}  someone@somewhere\r\n")), Ok(key));
    }
}
