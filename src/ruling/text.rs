//! A report or a briefing as plain text, for a terminal or a mail.

use std::fmt::{self, Display, Formatter};

use chrono::NaiveDateTime;

use super::{
    Briefing, Evidence, Finding, Level, Light, Report, Row, Section, TIME_FORMAT, ToPlay, WITHHELD, rows,
    time_in_words,
};

const WIDTH: usize = 78;
/// The lists that follow the findings are cut until the report has no more lines than this.
const LINES: usize = 30;
const UNSENT: &str = "This is a check before signing, and nothing has been sent.";
const UNSENT_ORDERS: &str = "This is a check before signing, and nothing has been sent. It counts only the enemy that your side had in view before the move.";
const UNSENT_TABLE: &str =
    "This is a check before signing. Nothing has been sent, and no die has been rolled.";

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text("--json, or `arbiter rules`"))
    }
}

impl Report {
    /// `rules` says where to read which rules go unchecked, and why.
    pub fn text(&self, rules: &str) -> String {
        let sections = self.sections().into_iter().flat_map(|part| section(part.title, part.lines()));
        let lines = self.verdict(rules).into_iter().chain(sections).chain(self.ending());
        lines.map(|line| line + "\n").collect()
    }

    /// The findings alone, each rule's after an empty line.
    pub fn findings_text(&self) -> String {
        self.groups().flat_map(group_lines).map(|line| line + "\n").collect()
    }

    /// What follows the findings, cut to fit. The longest list gives way first.
    pub fn sections(&self) -> Vec<Section> {
        let height = |part: &Section| section(part.title, part.lines()).len();
        let room = LINES.saturating_sub(self.verdict("").len() + self.ending().len());
        let mut sections = self.whole_sections();
        // Each entry takes at least a line, so any past this many cannot fit, and need not be measured.
        sections.iter_mut().for_each(|part| part.shrink_to(LINES));
        let mut heights: Vec<_> = sections.iter().map(height).collect();
        while heights.iter().sum::<usize>() > room {
            let open = (0..sections.len()).filter(|index| sections[*index].can_shrink());
            let Some(longest) = open.max_by_key(|index| heights[*index]) else { break };
            sections[longest].shrink();
            heights[longest] = height(&sections[longest]);
        }
        sections
    }

    /// The lines that open a report: its heading, remarks and findings.
    fn verdict(&self, rules: &str) -> Vec<String> {
        // Once the game is over its players read this view too, and they may have had no umpire.
        let view = if self.view == "umpire" { "both sides" } else { &self.view };
        let mut lines = vec![self.heading(), format!("View: {view}. {}", self.summary())];
        let notices = [self.basis(), self.unsent_notice()].into_iter().flatten();
        for notice in notices.chain(self.remarks.iter().map(String::as_str)) {
            lines.extend(wrap(notice, &textwrap::Options::new(WIDTH)));
        }
        lines.extend(self.groups().flat_map(group_lines));
        if let Some(counts) = self.coverage() {
            lines.extend([String::new(), format!("{counts} See {rules}")]);
        }
        lines
    }

    fn ending(&self) -> Vec<String> {
        if self.unsent {
            return Vec::new();
        }
        match &self.next {
            Some(next) => vec![String::new(), format!("Next: {next}.")],
            None => vec![String::new(), "That was the last file of the game.".into()],
        }
    }

    pub fn heading(&self) -> String {
        let what = self.turn.map_or("A file".into(), |turn| format!("Turn {turn}"));
        format!("{what} from {}{}", self.side, when(self.time.as_deref(), self.light, &self.phases))
    }

    /// For a check before signing: the sentence that says so.
    pub fn unsent_notice(&self) -> Option<&'static str> {
        // A save whose turn was not ended is reported as a check too. But it has been sent, so it has a `next`.
        if !self.unsent || self.next.is_some() {
            return None;
        }
        if self.light.is_none() {
            return Some(UNSENT_TABLE);
        }
        Some(match self.evidence {
            Evidence::Actions => UNSENT_ORDERS,
            Evidence::Position | Evidence::Custody => UNSENT,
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

    /// The findings counted in a sentence, and one more for each earlier move that this file has settled.
    pub fn summary(&self) -> String {
        let mut of_earlier = Vec::new();
        for findings in self.groups() {
            let Finding { earlier: Some(earlier), level, .. } = &findings[0] else { continue };
            of_earlier.push(match level {
                Level::Note => format!(" Its clock shows that a finding on {earlier} does not stand."),
                _ => format!(" It shows a {level} in {earlier}."),
            });
        }
        of_earlier.dedup();
        self.summary_of_own_move() + &of_earlier.concat()
    }

    fn summary_of_own_move(&self) -> String {
        if self.view == "public" && self.partial {
            return "Findings are not shown to the public.".into();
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
            let findings =
                self.findings.iter().filter(|finding| finding.level == level && finding.earlier.is_none());
            match findings.map(|finding| finding.count.unwrap_or(1)).sum() {
                0_u32 => None,
                1 => Some(format!("1 {one}")),
                count => Some(format!("{count} {many}")),
            }
        });
        let counts = counts.collect::<Vec<_>>().join(", ");
        if !counts.is_empty() {
            format!("{counts}.")
        } else if self.partial {
            "No breach to report to your side.".into()
        } else if !self.not_checked.is_empty() {
            "No breach found in what could be checked.".into()
        } else if self.is_of_table() {
            "No breach of the house rules found. The published rules are not checked.".into()
        } else {
            "No breach found.".into()
        }
    }
}

impl Display for ToPlay {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let turn = self.turn.map(|turn| format!(" turn {turn}")).unwrap_or_default();
        let last = self.last_turn.map(|last| format!(" of {last}")).unwrap_or_default();
        write!(f, "{} to play{turn}{last}{}", self.side, when(self.time.as_deref(), self.light, &self.phases))
    }
}

/// ", movement: 14:30 on 21 June 1813, day". Empty for a game with no clock.
fn when(time: Option<&str>, light: Option<Light>, phases: &[String]) -> String {
    let Some(time) = time.and_then(|time| NaiveDateTime::parse_from_str(time, TIME_FORMAT).ok()) else {
        return String::new();
    };
    let light = light.unwrap_or(Light::Day).in_words();
    let part = match phases.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["movement"] => ", movement",
        ["defensive_fire"] => ", defensive fire",
        ["offensive_fire", ..] => ", fire, charge and melee",
        _ => "",
    };
    format!("{part}: {}, {light}", time_in_words(time))
}

fn group_lines(findings: &[Finding]) -> Vec<String> {
    [vec![String::new(), title(&findings[0])], row_lines(findings)].concat()
}

fn row_lines(findings: &[Finding]) -> Vec<String> {
    let indented = |first, rest| textwrap::Options::new(WIDTH).initial_indent(first).subsequent_indent(rest);
    let mut lines = Vec::new();
    for row in rows(findings) {
        lines.extend(match row {
            Row::Common(text) => wrap(&text, &indented("  ", "  ")),
            Row::Brigade(name) => wrap(&format!("{name}:"), &indented("  ", "  ")),
            Row::Finding { text, .. } => wrap(&text, &indented("  - ", "    ")),
        });
    }
    lines
}

fn title(finding: &Finding) -> String {
    let level = finding.level.to_string().to_uppercase();
    let title = match (&*finding.rule, &*finding.clause) {
        (WITHHELD, _) => level,
        (rule, "game") => format!("{level}: {rule}"),
        (rule, clause) => format!("{level}: {rule}, clause {clause}"),
    };
    match &finding.earlier {
        Some(earlier) => format!("{title}, in {earlier}"),
        None => title,
    }
}

fn section(title: &str, entries: impl Iterator<Item = String>) -> Vec<String> {
    let options = textwrap::Options::new(WIDTH).initial_indent("  - ").subsequent_indent("    ");
    let lines = entries.flat_map(|entry| wrap(&entry, &options));
    [String::new(), title.into()].into_iter().chain(lines).collect()
}

/// Never breaks a line inside a hex such as "(12, 4)", or at the hyphen of a rule's id.
fn wrap(line: &str, options: &textwrap::Options) -> Vec<String> {
    const GLUE: char = '\u{1}';
    let mut glued: Vec<char> = line.chars().collect();
    for index in 2..glued.len().saturating_sub(1) {
        if matches!(glued[index - 2..=index + 1], ['0'..='9', ',', ' ', '0'..='9']) {
            glued[index] = GLUE;
        }
    }
    let options = options.clone().word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::wrap(&String::from_iter(glued), options)
        .into_iter()
        .map(|line| line.replace(GLUE, " "))
        .collect()
}

/// As plain text. It is empty if there is nothing to say.
impl Display for Briefing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut lines = Vec::new();
        for reminder in &self.reminders {
            lines.extend(wrap(reminder, &textwrap::Options::new(WIDTH)));
        }
        for duties in self.groups() {
            lines.push(format!("If left where they are, these would be flagged under {}:", duties[0].rule));
            lines.extend(row_lines(duties));
        }
        lines.iter().try_for_each(|line| writeln!(f, "{line}"))
    }
}
