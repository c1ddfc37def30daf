//! Plays a run of saves through. Every move goes into the summary, and only a few are kept whole.

use std::collections::VecDeque;

use chrono::NaiveDateTime;

use super::run::{Run, Save, refusal_of};
use super::summary::{MoveLine, TrialSummary};
use super::{Trial, TrialMove};
use crate::hexgame::model::Outlook;
use crate::hexgame::play::Battle;
use crate::input::{Refusal, capital, one_of, sha256};
use crate::record::settlements::part_of;
use crate::ruling::{Briefing, Level, Light, Reader, Report, Situation, TIME_FORMAT};

/// One answer holds moves until their units and events come to this many.
const MOST_SHOWN: usize = 8_000;
const MOST_MOVES_SHOWN: usize = 40;

/// A move whose findings a later save may still change, by showing whether its turn was at night.
struct Unsettled<'f> {
    number: usize,
    save: Save<'f>,
    in_short: Option<String>,
    report: Report,
    /// If it is one of the moves that are kept whole.
    shown: Option<(Situation, Option<Briefing>)>,
}

pub fn judge(mut run: Run, view: Option<&str>, from: Option<usize>) -> Result<Trial, Refusal> {
    let reader = reader_of(&run, view)?;
    let mut summary = TrialSummary::default();
    let mut moves = Vec::new();
    let mut unsettled = VecDeque::<Unsettled>::new();
    let (mut size, mut moves_shown) = (0, 0);
    for number in 1.. {
        let is_full = size >= MOST_SHOWN || moves_shown == MOST_MOVES_SHOWN;
        if from.is_some() && is_full && moves.len() == moves_shown {
            break;
        }
        let is_shown = !is_full && number >= from.unwrap_or(1);
        let briefing = if is_shown { night_briefing(&mut run, reader) } else { None };
        let Some((save, mut report)) = run.play_next(reader) else { break };
        let Some(battle) = run.game.battle.hex() else { break };

        for earlier in &mut unsettled {
            let part = Some(earlier.number as u32);
            let later = report.findings.iter().filter(|finding| part_of(finding) == part);
            earlier.report.settle(later.cloned().collect());
        }
        // A note on an earlier move withdraws a finding. That move is given as settled, so nobody has read the finding.
        report.findings.retain(|finding| finding.earlier.is_none() || finding.level > Level::Note);
        let is_settled = |earlier: &mut Unsettled| earlier.report.turn.map(|turn| turn + 1) < report.turn;
        while let Some(settled) = unsettled.pop_front_if(is_settled) {
            moves.extend(settled.finish(battle, &mut summary));
        }

        let in_short = report.in_short(&battle.scenario.places);
        report.briefing = None;
        let mut shown = None;
        if is_shown {
            let position = run.game.battle.situation(reader);
            size += position.units.len() + position.enemy.len() + report.events.len();
            moves_shown += 1;
            // After a gap, the save may be the other side's.
            let is_its_own = |briefing: &Briefing| {
                briefing.to_play.side == report.side && briefing.to_play.turn == report.turn
            };
            shown = Some((position, briefing.filter(is_its_own)));
        } else {
            (report.events, report.enemy) = Default::default();
        }
        unsettled.push_back(Unsettled { number, save, in_short, report, shown });
    }
    if let Some(battle) = run.game.battle.hex() {
        moves.extend(unsettled.into_iter().filter_map(|last| last.finish(battle, &mut summary)));
    }

    let Some(first) = summary.moves.first() else {
        let mut refusal = refusal_of(&run.left_out);
        refusal.add("request", "file", "none of these saves could be judged");
        return Err(refusal);
    };
    if moves.is_empty() {
        return Err(Refusal::of("request", "from", format!("expected 1 to {}", summary.moves.len())));
    }
    summary.begins_at_night = run.began_from_save() && first.light == Some(Light::Night);
    summary.start = run.start.into();
    summary.left_out = run.left_out;
    summary.put_in_order();
    let battle = run.game.battle;
    let (title, sides) = battle.title_and_sides();
    Ok(Trial {
        title: title.into(),
        sides: sides.to_vec(),
        rulebook: battle.book().title.clone(),
        view: reader.name(sides).into(),
        notes: run.notes,
        map: battle.field(),
        summary: from.is_none().then_some(summary),
        moves,
    })
}

fn reader_of(run: &Run, view: Option<&str>) -> Result<Reader, Refusal> {
    let Some(view) = view else { return Ok(Reader::Side(run.sender_of_last_save())) };
    let sides = run.game.sides();
    match Reader::named(view, sides) {
        Some(reader @ (Reader::Side(_) | Reader::Umpire)) => Ok(reader),
        Some(Reader::Public) | None => Err(Refusal::of(
            "request",
            "view",
            format!("expected {}", one_of([&sides[0], &sides[1], "umpire"])),
        )),
    }
}

/// A side's zone shows where its army stands, so its enemy is not given it.
fn night_briefing(run: &mut Run, reader: Reader) -> Option<Briefing> {
    if reader == Reader::Side(run.game.sender().enemy()) {
        return None;
    }
    run.game.battle.play_on();
    run.game.battle.briefing().filter(|briefing| briefing.night_zone.is_some())
}

impl Unsettled<'_> {
    /// Adds it to the summary, and gives it if it is kept whole. `battle` is as the later saves have left it.
    fn finish(self, battle: &Battle, summary: &mut TrialSummary) -> Option<TrialMove> {
        let Self { number, save, in_short, mut report, shown } = self;
        // With no `.pdt` the hours of night are a guess, until the saves' clocks show them.
        let outlook = outlook_at(battle, report.time.as_deref());
        report.light = outlook.map(|outlook| outlook.likely);
        let light = outlook.filter(|outlook| outlook.plausible.is_one()).map(|outlook| outlook.likely);
        let title = title_of(&report, light);
        let line = MoveLine {
            number,
            file: save.name.into(),
            sha256: sha256(save.bytes),
            title: title.clone(),
            light,
            in_short: in_short.clone(),
            remarks: report.remarks.clone(),
            violations: 0,
            queries: 0,
        };
        summary.add(line, &report);

        let (mut position, briefing) = shown?;
        if let Some(next) = &mut position.to_play {
            next.light = outlook_at(battle, next.time.as_deref()).map(|outlook| outlook.likely);
        }
        Some(TrialMove { number, file: save.name.into(), title, in_short, report, position, briefing })
    }
}

fn outlook_at(battle: &Battle, time: Option<&str>) -> Option<Outlook> {
    let time = NaiveDateTime::parse_from_str(time?, TIME_FORMAT).ok()?;
    Some(battle.state.hours.outlook(time))
}

fn title_of(report: &Report, light: Option<Light>) -> String {
    let parts = [
        report.turn.map(|turn| format!("Turn {turn}")),
        Some(capital(&report.side)),
        report.time.as_deref().and_then(|time| time.split_once('T')).map(|(_, hour)| hour.into()),
        light.map(|light| light.in_words().into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}
