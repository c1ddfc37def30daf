//! The `arbiter` command.

mod arguments;
mod backup;
mod book_files;
mod books;
mod cases;
mod check;
mod client;
mod connecting;
mod demo;
mod import;
mod inspect;
mod io;
mod json;
mod mail;
mod player;
mod progress;
mod serve;
mod verify;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use self::io::{exit_status, print, read, say};
use crate::input::Refusal;

/// The exit status of a refusal or any other failure. 1 is kept for a violation.
const FAILED: u8 = 2;

/// A neutral umpire for Napoleonic wargames played by email
#[derive(Parser)]
#[command(name = "arbiter", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Judge moves with no server. Exits 0 if there is no violation, 1 if there is, 2 if a file is refused
    Check(check::Check),
    /// Print a scenario made from the game's own .scn, .oob and .map
    Import(import::Import),
    /// Show what the arbiter understands of a file, and what it does not
    Inspect(inspect::Inspect),
    /// Print a template for the written orders of the move in hand
    Orders(check::Orders),
    /// Print the JSON Schema of a file format
    Schema { format: crate::record::Format },
    /// List a rulebook's rules, or test a club's own
    Rules(books::Rules),
    /// Say how a rule is read
    Explain(books::Explain),
    /// Audit a record with no server. Exits 0 if it is sound, and 1 if not
    Verify(verify::Verify),
    /// Save a game's record, for `verify`
    Record(player::Which),
    /// Run the service, on DATABASE_URL or on a private Postgres
    Serve(crate::settings::Overrides),
    /// Save every game and the server's key in one file. The service may be running
    Backup(backup::Backup),
    /// Bring a backup into a new data folder or an empty database
    Restore(backup::Backup),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    /// Take turns from a mail server, or test the mail settings
    #[command(subcommand)]
    Mail(mail::Mail),
    /// Start the service and play the example games on it
    Demo(demo::Demo),
    /// Create a game on a server, and print its invitations
    New(player::New),
    /// Take a seat with an invitation
    Join(player::Join),
    /// Show your games, and whose move it is
    Status(player::Which),
    /// Sign and send a turn, and print your report
    Submit(player::Submit),
    /// Put your opponent's file in your game's Saves folder, and offer to send yours once you have played
    Watch(player::Watch),
    /// Sign a turn and pack it into one file, to send by mail
    Seal(player::Seal),
    /// Print your report of a move, and save any file that came with it
    Report(player::ReadReport),
    /// Print a one-use link that signs a browser in to your account
    Link(player::Which),
    /// Sign with a new key from now on, keeping your seats
    ReplaceKey(player::ReplaceKey),
    /// Show a game's rulebook, propose another, or agree to one
    Amend(player::Amend),
    /// Say what a flag of the game's saves means, ask for the full view, or answer such a proposal
    Agree(player::Agree),
    /// Give up a game
    Concede(player::Concede),
}

/// Every command that can be run, as in "mail test".
pub fn command_list() -> Vec<String> {
    let mut names = Vec::new();
    for command in Cli::command().get_subcommands() {
        let name = command.get_name();
        if !command.is_subcommand_required_set() {
            names.push(name.to_owned());
        }
        names.extend(command.get_subcommands().map(|inner| format!("{name} {}", inner.get_name())));
    }
    names
}

/// Runs the `arbiter` command with this process's arguments.
pub fn run() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Check(command) => command.run(),
        Command::Import(command) => command.run(),
        Command::Inspect(command) => command.run(),
        Command::Orders(command) => command.run(),
        Command::Schema { format } => say(format!("{:#}\n", format.schema())),
        Command::Rules(command) => command.run(),
        Command::Explain(command) => command.run(),
        Command::Amend(command) => command.run().and_then(say),
        Command::Agree(command) => command.run().and_then(say),
        Command::Serve(settings) => serve::run(settings),
        Command::Backup(command) => command.write().and_then(say),
        Command::Restore(command) => command.restore().and_then(say),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "arbiter", &mut script);
            say(String::from_utf8_lossy(&script).into())
        }
        Command::Mail(command) => command.run(),
        Command::Watch(command) => command.run().and_then(say),
        Command::Seal(command) => command.run().and_then(say),
        Command::Verify(command) => command.run(),
        Command::Record(which) => player::save_record(&which).and_then(say),
        Command::Demo(command) => command.run(),
        Command::New(command) => command.run().and_then(say),
        Command::Join(command) => command.run().and_then(say),
        Command::Status(which) => player::status(&which).and_then(say),
        Command::Submit(command) if command.check => command.check(),
        Command::Submit(command) => command.run().and_then(say),
        Command::Report(command) => command.run().and_then(say),
        Command::Link(which) => player::link(&which).and_then(|link| say(link + "\n")),
        Command::ReplaceKey(command) => command.run().and_then(say),
        Command::Concede(command) => command.run().and_then(say),
    };
    outcome.unwrap_or_else(|error| {
        match error.downcast_ref::<Refusal>() {
            Some(refusal) => eprintln!("Refused:\n{}", textwrap::indent(&refusal.to_string(), "  ")),
            None => eprintln!("arbiter: {}", with_causes(&error)),
        }
        FAILED.into()
    })
}

/// An error and its causes. A cause that an error has quoted already is not repeated.
fn with_causes(error: &anyhow::Error) -> String {
    let mut text = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        if !text.ends_with(&cause) {
            text += &format!(": {cause}");
        }
    }
    text
}
