//! `inspect`: what the arbiter makes of a file.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;

use super::{read, say};
use crate::service::summarise;

#[derive(clap::Args)]
pub struct Inspect {
    /// A .btl, .bte, .scn, .oob, .map or .pdt, or anything else that might be sent as a move
    file: PathBuf,
}

impl Inspect {
    pub fn run(self) -> Result<ExitCode> {
        let name = self.file.file_name().unwrap_or_default().to_string_lossy();
        say(summarise(&name, &read(&self.file)?)?)
    }
}
