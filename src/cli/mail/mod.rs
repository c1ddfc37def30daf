//! The commands about mail.

mod ingest;
mod test;

use std::process::ExitCode;

use anyhow::Result;

/// Tells a mail server to keep the message and try again.
const TEMPORARY_FAILURE: u8 = 75;

#[derive(clap::Subcommand)]
pub enum Mail {
    /// Take one message from standard input. Exits 0 once it is dealt with, and 75 if it should be tried again
    Ingest(ingest::Ingest),
    /// Send one mail and fetch it again, and say what is wrong with the settings
    Test(test::Test),
}

impl Mail {
    pub fn run(self) -> Result<ExitCode> {
        match self {
            Self::Test(test) => test.run(),
            Self::Ingest(ingest) => ingest.run().and_then(|said| super::say(said + "\n")).or_else(|error| {
                eprintln!("arbiter: {error:#}");
                Ok(TEMPORARY_FAILURE.into())
            }),
        }
    }
}
