//! Makes a player's key, and signs with it.

use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::profile::write_private;
use crate::record::{DISPATCH_NAMESPACE, Key, SecretKey};

/// The public half of the key at `path`. The key is made first if there is none.
pub fn public_or_make(path: &Path) -> Result<Key> {
    if !path.exists() {
        let key = SecretKey::from_seed(&crate::service::random()?);
        write_private(path, key.to_openssh()?.as_bytes())?;
        write_private(&path.with_added_extension("pub"), format!("{}\n", key.public()).as_bytes())?;
    }
    Ok(load(path)?.public())
}

pub fn sign(path: &Path, dispatch: &str) -> Result<String> {
    let key = load(path)?;
    if !key.has_passphrase() {
        return key.sign(DISPATCH_NAMESPACE, dispatch.as_bytes());
    }
    // OpenSSH knows how to ask for the passphrase, or its agent for the key.
    let mut command = Command::new("ssh-keygen");
    command
        .args(["-q", "-Y", "sign", "-n", DISPATCH_NAMESPACE, "-f"])
        .arg(path)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let mut child =
        command.spawn().context("this key has a passphrase, and ssh-keygen is needed to unlock it")?;
    child.stdin.take().context("ssh-keygen takes no input")?.write_all(dispatch.as_bytes())?;
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "ssh-keygen could not sign with {}", path.display());
    Ok(String::from_utf8(output.stdout)?)
}

fn load(path: &Path) -> Result<SecretKey> {
    let key =
        std::fs::read_to_string(path).map_err(anyhow::Error::from).and_then(|text| SecretKey::parse(&text));
    key.with_context(|| format!("cannot use the key {}", path.display()))
}
