//! `amend`: shows a game's book, proposes another or to drop a rule, or agrees to a proposal.

use anyhow::Result;
use serde_json::json;

use super::profile::{Profile, Which};
use crate::cli::book_files;
use crate::input::printable;
use crate::rulebook::Rulebook;
use crate::service::{GameBook, rules_in_words};

#[derive(clap::Args)]
pub struct Amend {
    /// A book to propose: a name, or the path of a TOML file. With none, the book or the proposal is shown
    book: Option<String>,
    /// Agree to the proposal with this id
    #[arg(long, value_name = "ID", conflicts_with = "book")]
    agree: Option<String>,
    /// Propose to play on without this rule, such as night-movement
    #[arg(long, value_name = "RULE", conflicts_with_all = ["book", "agree"])]
    drop: Option<String>,
    #[command(flatten)]
    which: Which,
}

impl Amend {
    pub fn run(self) -> Result<String> {
        let profile = Profile::open(&self.which.home)?;
        let kept = profile.choose(&self.which)?;
        let client = kept.client()?;
        let route = format!("games/{}/rulebook", kept.id);
        let request = match (self.book, self.agree) {
            (Some(name), _) if Rulebook::is_built_in(&name) => Some(json!({"rulebook": name})),
            (Some(path), _) => {
                let book = book_files::open("arbiter amend", &path)?;
                Some(json!({"text": book_files::portable(&book)}))
            }
            (None, Some(id)) => Some(json!({"agree": id})),
            (None, None) => self.drop.map(|rule| json!({"drop": rule})),
        };
        let book: GameBook = match &request {
            Some(request) => client.post(&route, request)?,
            None => client.get(&route)?,
        };
        let shown = |text: &str| text.lines().map(|line| printable(line) + "\n").collect::<String>();
        Ok(match book.proposal {
            None if request.is_some() => {
                "Both sides have agreed. The new book judges the next turn.\n".into()
            }
            None => shown(&book.text),
            Some(proposal) if proposal.agreed.contains(&kept.side) => {
                "The change is proposed. It applies once the other side agrees.\n".into()
            }
            Some(proposal) if !proposal.drops.is_empty() => format!(
                "It is proposed to drop {} for the rest of the game. Playing on declines it. To agree:\n  arbiter amend --agree {}\n",
                printable(&rules_in_words(&proposal.drops)),
                printable(&proposal.id)
            ),
            Some(proposal) => format!(
                "{}\n# This book is proposed.\n{}# A player agrees to it with:\n#   arbiter amend --agree {}\n",
                shown(&proposal.text),
                textwrap::indent(&shown(&proposal.changes.join("\n")), "#   "),
                proposal.id
            ),
        })
    }
}
