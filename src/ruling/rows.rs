//! Lays out the findings of one rule and level, for a page, a letter or a terminal.

use super::{Finding, Listing};

/// One line of a list of findings.
pub enum Row<'a> {
    /// What holds for all the findings that follow.
    Common(String),
    Brigade(&'a str),
    Finding {
        text: String,
        finding: &'a Finding,
    },
}

/// Findings that have the same to say of the rule come together, under their brigades.
pub fn rows(findings: &[Finding]) -> Vec<Row<'_>> {
    let mut rows = Vec::new();
    let mut listed = Vec::new();
    for finding in findings {
        match &finding.listing {
            Some(listing) => listed.push((listing, finding)),
            None => rows.push(Row::Finding { text: finding.message.clone() + &penalty(finding), finding }),
        }
    }
    for same in grouped_by(&listed, |listing| &listing.common) {
        let (listing, _) = same[0];
        let points = same.iter().find_map(|(_, finding)| finding.penalty);
        let common = listing.common.clone() + &points.map(penalty_for_each).unwrap_or_default();
        if !common.is_empty() {
            rows.push(Row::Common(common.trim().into()));
        }
        let mut brigades = grouped_by(&same, |listing| &listing.brigade);
        brigades.sort_by_key(|brigade| brigade[0].0.brigade.is_some());
        for brigade in brigades {
            rows.extend(brigade[0].0.brigade.as_deref().map(Row::Brigade));
            rows.extend(grouped_by(&brigade, |listing| &listing.line).iter().map(|alike| line(alike)));
        }
    }
    rows
}

type Listed<'a> = (&'a Listing, &'a Finding);

/// The groups are in the order in which each key is first met.
fn grouped_by<'a, K: Eq + std::hash::Hash>(
    all: &[Listed<'a>],
    key: impl Fn(&'a Listing) -> K,
) -> Vec<Vec<Listed<'a>>> {
    let mut places = rustc_hash::FxHashMap::default();
    let mut groups: Vec<Vec<Listed>> = Vec::new();
    for item in all {
        let place = *places.entry(key(item.0)).or_insert(groups.len());
        if place == groups.len() {
            groups.push(Vec::new());
        }
        groups[place].push(*item);
    }
    groups
}

/// Units of one stack that cannot be told apart take one line.
fn line<'a>(alike: &[Listed<'a>]) -> Row<'a> {
    let (listing, finding) = alike[0];
    let text = match alike.len() {
        1 => listing.line.clone(),
        2 => format!("{} So did another.", listing.line),
        count => format!("{} So did {} more.", listing.line, count - 1),
    };
    Row::Finding { text, finding }
}

fn penalty(finding: &Finding) -> String {
    match finding.penalty {
        None => String::new(),
        Some(points) if finding.units.len() > 1 || finding.count > Some(1) => penalty_for_each(points),
        Some(points) => format!(" Penalty in victory points: {points}."),
    }
}

fn penalty_for_each(points: u32) -> String {
    format!(" Penalty in victory points: {points} for each unit.")
}
