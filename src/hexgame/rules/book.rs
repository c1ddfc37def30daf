//! A rulebook with its checks loaded, ready to judge a hex game.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Map, Value};

use super::common::over_allowance;
use super::custom::CelRule;
use super::darkness::{first_light_assault, night_combat, night_movement};
use super::{ALL, Check, InSave, Rule, SHARED_SETTINGS, Terms};
use crate::rulebook::{BookRule, Described, HexChecks, Judge, Rulebook};
use crate::ruling::{Assumption, Level};

const VALIDATED: &str = "the book was checked against the catalogue as it was read";

pub struct HexBook {
    pub rulebook: Arc<Rulebook>,
    /// These say what is formed, and so what has a zone of control.
    pub terms: Arc<Terms>,
    pub rules: Vec<HexRule>,
}

/// One of the book's rules, with its check ready to run.
pub struct HexRule {
    entry: BookRule,
    pub rests_on: Vec<Assumption>,
    pub turns_on_enemy_distance: bool,
    pub in_save: InSave,
    /// The rule in one sentence.
    pub in_brief: String,
    pub terms: Arc<Terms>,
    /// `None` for a term in prose.
    pub check: Option<Box<dyn Check>>,
}

impl std::ops::Deref for HexRule {
    type Target = BookRule;

    fn deref(&self) -> &BookRule {
        &self.entry
    }
}

impl HexBook {
    pub fn load(rulebook: Arc<Rulebook>) -> Self {
        let read = |(book, values)| (book, Arc::new(Terms::deserialize(values).expect(VALIDATED)));
        let terms_of: BTreeMap<&String, _> = rulebook.terms_of.iter().map(read).collect();
        let load = |entry: &BookRule| HexRule::load(entry, terms_of[&entry.terms_from].clone());
        let rules = rulebook.rules.iter().map(load).collect();
        Self { terms: terms_of[&rulebook.base].clone(), rules, rulebook }
    }

    pub fn has_clubs_own_rules(&self) -> bool {
        self.rules.iter().any(HexRule::is_clubs_own)
    }

    /// Whether a turn may go back to moving and firing once a melee has been fought.
    pub fn allows_moves_after_melees(&self) -> bool {
        self.terms.moves_after_melees || self.rules.iter().any(|rule| rule.terms.moves_after_melees)
    }
}

impl HexRule {
    fn load(entry: &BookRule, terms: Arc<Terms>) -> Self {
        let mut rule = Self {
            entry: entry.clone(),
            rests_on: Vec::new(),
            turns_on_enemy_distance: false,
            in_save: InSave::Judged,
            in_brief: entry.first_sentence().into(),
            terms,
            check: None,
        };
        match &entry.judge {
            Judge::HexCheck => {
                let known = find(&entry.id).expect(VALIDATED);
                rule.rests_on = known.rests_on.into();
                rule.turns_on_enemy_distance = known.turns_on_enemy_distance;
                rule.in_save = known.in_save;
                rule.check = Some((known.load)(entry.settings.clone().into()).expect(VALIDATED));
            }
            Judge::Cel(values) => {
                let cel = CelRule::compile(values, entry.level).expect(VALIDATED);
                rule.rests_on = cel.rests_on.clone();
                rule.turns_on_enemy_distance = cel.mentions_enemy;
                rule.in_save = cel.in_save;
                rule.check = Some(Box::new(cel));
            }
            Judge::Umpire | Judge::Table => {}
        }
        rule
    }

    /// Whether a club wrote it, in CEL.
    pub fn is_clubs_own(&self) -> bool {
        matches!(self.judge, Judge::Cel(_))
    }

    /// Whether it is the rule that keeps units to their lines at night.
    pub fn keeps_lines(&self) -> bool {
        self.id == night_movement::RULE.id
    }

    pub fn limits_marches(&self) -> bool {
        self.id == over_allowance::RULE.id
    }

    pub fn bars_night_combat(&self) -> bool {
        self.id == night_combat::RULE.id
    }

    pub fn bars_first_light_assaults(&self) -> bool {
        self.id == first_light_assault::RULE.id
    }

    /// Whether it may find a breach in one light and none in another.
    pub fn turns_on_light(&self) -> bool {
        self.rests_on.contains(&Assumption::Clock)
    }

    pub fn is_night_rule(&self) -> bool {
        self.keeps_lines() || self.bars_night_combat() || self.bars_first_light_assaults()
    }
}

fn find(id: &str) -> Option<&'static Rule> {
    ALL.iter().copied().find(|rule| rule.id == id)
}

/// The checks that a rulebook may name.
pub struct Catalogue;

impl HexChecks for Catalogue {
    fn ids(&self) -> Vec<&'static str> {
        ALL.iter().map(|rule| rule.id).collect()
    }

    fn shared_settings(&self) -> &[(&str, &str)] {
        &SHARED_SETTINGS
    }

    fn check_terms(&self, terms: &Value) -> Result<(), String> {
        Terms::deserialize(terms).map(drop).map_err(|error| error.to_string())
    }

    fn built_in(&self, id: &str, settings: &Map<String, Value>) -> Option<Result<Described, String>> {
        let rule = find(id)?;
        let described = Described {
            explanation: rule.explanation.into(),
            save_shows: rule.in_save.into(),
            warnings: Default::default(),
        };
        Some((rule.load)(settings.clone().into()).map(|_| described).map_err(|error| error.to_string()))
    }

    fn cel(&self, rule: &Map<String, Value>, level: Level) -> Result<Described, Vec<String>> {
        let cel = CelRule::compile(rule, level)?;
        Ok(Described {
            explanation: cel.describe(),
            save_shows: cel.in_save.into(),
            warnings: cel.warnings(),
        })
    }
}
