//! `agree`: shows what is proposed and agreed in a game, and proposes or answers.

use anyhow::Result;
use serde_json::json;
use strum::VariantNames;

use super::profile::{Profile, Which};
use crate::hexgame::model::{Agreement, FlagMeaning};
use crate::input::{one_of, printable};
use crate::service::{AgreementsView, Carrier, agreement_in_words};

#[derive(clap::Args)]
pub struct Agree {
    /// A flag and its meaning, such as 4=square; or full-view; or position, after an unread move. It is proposed, or agreed to if another has proposed it
    #[arg(value_name = "WHAT", value_parser = agreement)]
    agreement: Option<Agreement>,
    /// Decline that proposal
    #[arg(long, requires = "agreement", conflicts_with = "withdraw")]
    decline: bool,
    /// Withdraw your side's proposal
    #[arg(long, requires = "agreement")]
    withdraw: bool,
    #[command(flatten)]
    which: Which,
}

impl Agree {
    pub fn run(self) -> Result<String> {
        let profile = Profile::open(&self.which.home)?;
        let kept = profile.choose(&self.which)?;
        let client = kept.client()?;
        let route = format!("games/{}/agreements", kept.id);
        let Some(agreement) = self.agreement else { return Ok(describe(&client.get(&route)?)) };
        let mut request = json!(agreement);
        let verb = if self.decline {
            "decline"
        } else if self.withdraw {
            "withdraw"
        } else {
            "propose"
        };
        request["do"] = json!(verb);
        Ok(describe(&client.post(&route, &request)?))
    }
}

fn agreement(text: &str) -> Result<Agreement, String> {
    for named in [Agreement::FullView, Agreement::Position] {
        if as_typed(named) == text {
            return Ok(named);
        }
    }
    if let Some((bit, means)) = text.split_once('=')
        && let (Ok(bit), Ok(means)) = (bit.parse(), means.parse())
    {
        return Ok(Agreement::Flag { bit, means });
    }
    Err(format!("expected full-view, position, or a flag's number, = and {}", one_of(FlagMeaning::VARIANTS)))
}

fn as_typed(agreement: Agreement) -> String {
    match agreement {
        Agreement::Flag { bit, means } => format!("{bit}={means}"),
        Agreement::FullView => "full-view".into(),
        Agreement::Position => "position".into(),
    }
}

fn describe(view: &AgreementsView) -> String {
    let unit = |unit: &Carrier| format!("  {} at ({}, {})", unit.name, unit.at[0], unit.at[1]);
    let mut lines = Vec::new();
    if view.narrow_view {
        lines.push("A side is shown only the enemies that it sees beyond doubt, with no names.".into());
    }
    if view.position_in_doubt {
        lines.push("A move went unread. If it changed nothing, say so with: arbiter agree position".into());
    }
    for flag in &view.flags {
        lines.push(format!("Flag {} is not understood for sure. It is on:", flag.bit));
        lines.extend(flag.units.iter().map(unit));
    }
    for open in &view.proposals {
        let party = open.side.as_deref().unwrap_or("the umpire");
        let words = agreement_in_words(open.agreement);
        lines.push(format!("Proposed by {party}: {words} (arbiter agree {}).", as_typed(open.agreement)));
    }
    lines.extend(view.agreed.iter().map(|agreed| format!("Agreed: {}.", agreement_in_words(*agreed))));
    if lines.is_empty() {
        lines.push("Nothing is proposed or agreed.".into());
    }
    lines.iter().map(|line| printable(line) + "\n").collect()
}
