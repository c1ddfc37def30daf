//! The notation of the `.cases` files.
//!
//! - `usual` and `data` give every unit's fields and every scenario's data, as `name=value`.
//! - `rule` names the rule that the lines below it test.
//! - `on` sets a table, in parts divided by `|`: `ID X,Y FACING name=value`, `TERRAIN X,Y X,Y` or
//!   `data name=value`. Ids from `n` on are the second side's.
//! - `[edge] VERDICT [DICE]: ORDERS [=> TEXT]` is a case. `;` ends a line and `//` a file. The verdict and
//!   the text are those of the last file. `edge` marks a case at a limit.

use serde_json::{Map, Value, json};

use crate::engine::built_in_rulebook;
use crate::hexgame::open_file;
use crate::ruling::{Level, Report};
use crate::tabletop;

pub const BOOKS: [(&str, &str); 3] = [
    ("wtga", include_str!("wtga.cases")),
    ("lpe", include_str!("lpe.cases")),
    ("ddwg", include_str!("ddwg.cases")),
];

#[derive(Clone, Default)]
pub struct Case {
    pub book: &'static str,
    pub rule: &'static str,
    pub line: &'static str,
    pub is_edge: bool,
    pub verdict: &'static str,
    usual: &'static str,
    data: &'static str,
    table: &'static str,
    dice: Vec<u8>,
    orders: &'static str,
    text: &'static str,
}

/// Where the whole table is put.
#[derive(Clone, Copy, Debug, Default)]
pub struct Placing {
    pub degrees: f64,
    pub shift: [f64; 2],
}

impl Placing {
    fn of(self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (sin, cos) = self.degrees.to_radians().sin_cos();
        [x * cos - y * sin + self.shift[0], x * sin + y * cos + self.shift[1]]
            .map(|length| (length * 1000.0).round() / 1000.0)
    }
}

fn point(word: &str) -> Option<[f64; 2]> {
    let (x, y) = word.split_once(',')?;
    Some([x.parse().ok()?, y.parse().ok()?])
}

fn fields(words: &str) -> Map<String, Value> {
    let field = |(name, value): (&str, &str)| (name.into(), value.parse().unwrap_or_else(|_| json!(value)));
    words.split(' ').filter_map(|word| word.split_once('=')).map(field).collect()
}

pub fn all() -> Vec<Case> {
    let mut cases = Vec::new();
    for (book, text) in BOOKS {
        let mut case = Case { book, ..Case::default() };
        for line in text.lines().filter(|line| !line.is_empty()) {
            match line.split_once(' ').unwrap() {
                ("usual", rest) => case.usual = rest,
                ("data", rest) => case.data = rest,
                ("rule", rest) => case.rule = rest,
                ("on", rest) => case.table = rest,
                _ => {
                    let (head, rest) = line.split_once(": ").unwrap();
                    let (orders, text) = rest.split_once(" => ").unwrap_or((rest, ""));
                    let mut words = head.trim_start_matches("edge ").split(' ');
                    let (is_edge, verdict) = (head.starts_with("edge "), words.next().unwrap());
                    let dice = words.map(|die| die.parse().unwrap()).collect();
                    cases.push(Case { line, is_edge, verdict, dice, orders, text, ..case.clone() });
                }
            }
        }
    }
    cases
}

impl Case {
    fn scenario(&self, placing: Placing) -> Value {
        let (mut units, mut terrain, mut data) = (Vec::new(), Vec::new(), fields(self.data));
        for part in self.table.split(" | ") {
            let words: Vec<_> = part.split(' ').collect();
            match (words[0], point(words[1]), words.get(2).and_then(|word| point(word))) {
                (kind, Some([left, top]), Some([right, bottom])) => {
                    let mut points = vec![[left, top], [right, top], [right, bottom], [left, bottom]];
                    points.truncate(if top == bottom { 2 } else { 4 });
                    let points: Vec<_> = points.into_iter().map(|point| placing.of(point)).collect();
                    match kind {
                        "deployment" => data["lists"][0][kind] = json!(points),
                        _ => terrain.push(json!({"kind": kind, "points": points})),
                    }
                }
                (id, Some(at), None) => {
                    let facing = (words[2].parse::<f64>().unwrap() + placing.degrees) % 360.0;
                    let side = if id < "n" { "blue" } else { "red" };
                    let mut unit = json!({"id": id, "side": side, "at": placing.of(at), "facing": facing});
                    unit.as_object_mut().unwrap().extend(fields(self.usual).into_iter().chain(fields(part)));
                    units.push(unit);
                }
                _ => data.extend(fields(part)),
            }
        }
        json!({"format": 1, "rulebook": self.book, "sides": ["blue", "red"], "turns": 9, "data": data,
            "table": {"size": [6000, 6000], "terrain": terrain}, "units": units})
    }

    fn report(&self, placing: Placing) -> Result<Report, String> {
        let (book, scenario) = (built_in_rulebook("case", self.book).unwrap(), self.scenario(placing));
        let mut game =
            tabletop::begin(book.table.unwrap(), "case", scenario.to_string().as_bytes(), book.into())
                .map_err(|refusal| refusal.to_string())?;
        let (mut dice, mut last) = (self.dice.iter().copied(), None);
        for file in self.orders.split(" // ") {
            let placed = |word: &str| {
                point(word).map(|point| placing.of(point)).map_or(word.into(), |[x, y]| format!("{x},{y}"))
            };
            let text = file.split(' ').map(placed).collect::<Vec<_>>().join(" ").replace("; ", "\n");
            let contents = open_file("orders.txt", text.as_bytes()).unwrap();
            let played = game.play(&contents, Default::default(), Some(&mut |_| dice.next().unwrap_or(1)));
            last = Some(played.map_err(|refusal| refusal.to_string())?.report);
        }
        Ok(last.unwrap())
    }

    /// What is wrong, if the case does not come out as written.
    pub fn fault(&self, placing: Placing) -> Option<String> {
        let place = format!("{} {}, on {}\n  {} {placing:?}", self.book, self.rule, self.table, self.line);
        let report = match self.report(placing) {
            Ok(report) => report,
            Err(refusal) => return Some(format!("{place}\n  refused: {refusal}")),
        };
        let level = report.findings.iter().filter(|own| own.rule == self.rule).map(|own| own.level).max();
        let found = match level {
            Some(Level::Violation) => "guilty",
            Some(Level::Query) => "queried",
            _ if report.not_checked.iter().any(|gap| gap.rule == self.rule) => "unchecked",
            _ if self.verdict == "innocent" => "innocent",
            Some(_) => "noted",
            None => "silent",
        };
        let rolls = report.rolls.iter().map(|roll| roll.to_string().replace('\n', " / "));
        let said: Vec<_> = report.findings.iter().map(|own| own.message.clone()).chain(rolls).collect();
        (found != self.verdict || !said.join("\n").contains(self.text))
            .then(|| format!("{place}\n  {found}: {said:?}"))
    }
}
