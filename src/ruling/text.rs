//! A report as plain text, for a terminal or a mail.

use std::fmt::{self, Display, Formatter};

use chrono::NaiveDateTime;

use super::{
    EnemyView, Event, Evidence, Finding, Level, Light, Report, State, TIME_FORMAT, ToPlay, WITHHELD,
};

const WIDTH: usize = 78;
/// Routine entries past this many are counted instead of listed. The JSON has them all.
const ROUTINE: usize = 20;
const UNSENT: &str = "This is a check before signing, and nothing has been sent. It counts only the enemy that your side had in view before the move.";

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.heading())?;
        writeln!(f, "View: {}. {}", self.view, self.summary())?;
        let notices = [self.basis(), self.unsent_notice()].into_iter().flatten();
        for notice in notices.chain(self.remarks.iter().map(String::as_str)) {
            writeln!(f, "{}", wrap(notice, &textwrap::Options::new(WIDTH)))?;
        }
        for group in self.groups() {
            section(f, &title(&group[0]), group.iter().map(entry))?;
        }
        for (title, lines) in self.sections() {
            section(f, title, lines)?;
        }
        match &self.next {
            _ if self.unsent => Ok(()),
            Some(next) => writeln!(f, "\nNext: {next}."),
            None => writeln!(f, "\nThat was the last file of the game."),
        }
    }
}

impl Report {
    /// What follows the findings, under titles. None is empty.
    pub fn sections(&self) -> impl Iterator<Item = (&'static str, Vec<String>)> {
        let unchecked = self
            .unchecked_by_reason()
            .into_iter()
            .map(|(reason, rules)| format!("{}: {reason}", rules.join(", ")));
        let enemy = |in_view| {
            shortened(self.enemy.iter().filter(|seen| seen.in_view == in_view).map(sighting).collect())
        };
        let due = self
            .due
            .iter()
            .map(|due| format!("Group {}, {} strong, at {}.", due.group, due.units.len(), due.entries[0]));
        let sections = [
            ("Not checked", unchecked.collect()),
            ("Dice", self.rolls.iter().map(ToString::to_string).collect()),
            ("What happened", self.happened()),
            (
                if self.sure_sight.is_some() {
                    "Enemy surely in view (your game may show more)"
                } else {
                    "Enemy in view"
                },
                enemy(true),
            ),
            ("Last known positions", enemy(false)),
            ("Reinforcements that may come on", due.collect()),
        ];
        sections.into_iter().filter(|(_, lines)| !lines.is_empty())
    }

    pub fn heading(&self) -> String {
        let what = self.turn.map_or("A file".into(), |turn| format!("Turn {turn}"));
        format!("{what} from {}{}", self.side, when(self.time.as_deref(), self.light, &self.phases))
    }

    pub fn unsent_notice(&self) -> Option<&'static str> {
        self.unsent.then_some(if self.light.is_some() {
            UNSENT
        } else {
            "This is a check before signing. Nothing has been sent, and no die has been rolled."
        })
    }

    /// What the arbiter could see, unless that was every action.
    pub fn basis(&self) -> Option<&'static str> {
        match self.evidence {
            Evidence::Actions => None,
            Evidence::Position => {
                Some("Judged from a save, which shows where units stand and not what they did.")
            }
            Evidence::Custody => Some("Kept in custody, unread."),
        }
    }

    pub fn unchecked_by_reason(&self) -> Vec<(&str, Vec<&str>)> {
        let mut groups: Vec<(&str, Vec<&str>)> = Vec::new();
        for entry in &self.not_checked {
            match groups.iter_mut().find(|(reason, _)| *reason == entry.reason) {
                Some((_, rules)) => rules.push(&entry.rule),
                None => groups.push((&entry.reason, vec![&entry.rule])),
            }
        }
        groups
    }

    pub fn summary(&self) -> String {
        if self.view == "public" && self.partial {
            return "Findings stay between the players and the umpire.".into();
        }
        if self.evidence == Evidence::Custody || self.turn.is_none() {
            return "Nothing was checked.".into();
        }
        let kinds = [
            (Level::Violation, "violation", "violations"),
            (Level::Query, "query", "queries"),
            (Level::Note, "note", "notes"),
        ];
        let counts = kinds.into_iter().filter_map(|(level, one, many)| {
            match self.findings.iter().filter(|finding| finding.level == level).count() {
                0 => None,
                1 => Some(format!("1 {one}")),
                count => Some(format!("{count} {many}")),
            }
        });
        match counts.collect::<Vec<_>>().join(", ") {
            counts if !counts.is_empty() => format!("{counts}."),
            _ if self.partial => "No breach to report to your side.".into(),
            _ if self.not_checked.is_empty() && self.is_of_table() => {
                "No breach of the house rules found. The published rules are not checked.".into()
            }
            _ if self.not_checked.is_empty() => "No breach found.".into(),
            _ => "No breach found in what could be checked.".into(),
        }
    }

    /// Fighting and results are never cut, nor paths that the sender has yet to approve.
    fn happened(&self) -> Vec<String> {
        let routine = |event: &&Event| {
            event.target.is_none()
                && !(self.unsent && event.hexes.len() > 2)
                && !matches!(&*event.kind, "result" | "surrender" | "charge" | "release" | "passed_over")
        };
        let (manoeuvres, rest): (Vec<_>, Vec<_>) = self.events.iter().partition(routine);
        let texts =
            |events: Vec<&Event>| events.into_iter().map(|event| event.text.clone()).collect::<Vec<_>>();
        if manoeuvres.len() <= ROUTINE {
            return texts(self.events.iter().collect());
        }
        [shortened(texts(manoeuvres)), texts(rest)].concat()
    }
}

impl Display for ToPlay {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let turn = self.turn.map(|turn| format!(" turn {turn}")).unwrap_or_default();
        write!(f, "{} to play{turn}{}", self.side, when(self.time.as_deref(), self.light, &self.phases))
    }
}

fn when(time: Option<&str>, light: Option<Light>, phases: &[String]) -> String {
    let Some(time) = time.and_then(|time| NaiveDateTime::parse_from_str(time, TIME_FORMAT).ok()) else {
        return String::new();
    };
    let light = match light {
        Some(Light::Night) => "night",
        Some(Light::FirstLight) => "first light",
        Some(Light::Day) | None => "day",
    };
    let part = match phases.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["movement"] => ", movement",
        ["defensive_fire"] => ", defensive fire",
        ["offensive_fire", ..] => ", fire, charge and melee",
        _ => "",
    };
    format!("{part}: {}, {light}", time.format("%H:%M on %-d %B %Y"))
}

pub fn entry(finding: &Finding) -> String {
    let gathered = finding.units.len() > 1;
    let units = gathered.then(|| format!(" Units: {}.", finding.units.join(", ")));
    let penalty = finding.penalty.map(|points| {
        format!(" Penalty in victory points: {points}{}.", if gathered { " each" } else { "" })
    });
    [Some(finding.message.clone()), units, penalty].into_iter().flatten().collect()
}

fn title(finding: &Finding) -> String {
    let level = finding.level.to_string().to_uppercase();
    match (&*finding.rule, &*finding.clause) {
        (WITHHELD, _) => level,
        (rule, "game") => format!("{level}: {rule}"),
        (rule, clause) => format!("{level}: {rule}, clause {clause}"),
    }
}

fn sighting(seen: &EnemyView) -> String {
    let state = seen.state.filter(|state| *state != State::Good).map(|state| state.to_string());
    let turn = (!seen.in_view).then(|| format!("seen in turn {}", seen.seen_turn));
    let details = [
        Some(seen.arm.to_string()),
        seen.size(),
        seen.formation.map(|formation| formation.to_string()),
        state,
        turn,
    ];
    format!(
        "{} at {}: {}.",
        seen.label(),
        seen.at,
        details.into_iter().flatten().collect::<Vec<_>>().join(", ")
    )
}

fn shortened(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > ROUTINE {
        let more = lines.drain(ROUTINE..).count();
        lines.push(format!("And {more} more, listed in the report's JSON."));
    }
    lines
}

fn section(
    f: &mut Formatter<'_>,
    title: &str,
    lines: impl IntoIterator<Item = impl AsRef<str>>,
) -> fmt::Result {
    let options = textwrap::Options::new(WIDTH).initial_indent("  - ").subsequent_indent("    ");
    for (index, line) in lines.into_iter().enumerate() {
        if index == 0 {
            writeln!(f, "\n{title}")?;
        }
        writeln!(f, "{}", wrap(line.as_ref(), &options))?;
    }
    Ok(())
}

/// Never breaks a line inside a hex such as "(12, 4)", or at the hyphen of a rule's id.
fn wrap(line: &str, options: &textwrap::Options) -> String {
    const GLUE: char = '\u{1}';
    let mut glued: Vec<char> = line.chars().collect();
    for index in 2..glued.len().saturating_sub(1) {
        if matches!(glued[index - 2..=index + 1], ['0'..='9', ',', ' ', '0'..='9']) {
            glued[index] = GLUE;
        }
    }
    let options = options.clone().word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(&String::from_iter(glued), options).replace(GLUE, " ")
}
