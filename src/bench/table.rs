//! A crowded table, on which one side steps forward.

use serde_json::{Value, json};

use crate::engine::{self, AnyBattle, built_in_rulebook};
use crate::hexgame::open_file;
use crate::ruling::Reader;

const IN_ROW: usize = 25;
const CORNERS: u32 = 100;

#[derive(Clone)]
pub struct TableWorkload {
    battle: AnyBattle,
    orders: String,
}

impl TableWorkload {
    /// Each `row` has 25 units a side and 20 woods of 100 points. Ten rows reach the limits.
    pub fn new(book: &str, rows: usize) -> anyhow::Result<Self> {
        let inch = if book == "ddwg" { 50 } else { 1 };
        let own_fields = match book {
            "wtga" => json!({"rates": {"line": 4}}),
            "ddwg" => json!({"rate": 200, "range": 200, "short_range": 100, "points": 5}),
            _ => json!({}),
        };
        let unit = |index: usize| {
            let side = index % 2;
            let row = index / 2 / IN_ROW;
            let mut unit = own_fields.clone();
            let common = json!({"id": format!("u{index}"), "side": (["blue", "red"][side]), "facing": side * 180,
                "at": [(3 + index / 2 % IN_ROW * 4) * inch, (row * 10 + 8 - side * 6) * inch],
                "stand": [inch, inch], "stands": 3, "strength": 12});
            common.as_object().into_iter().flatten().for_each(|(name, value)| unit[name] = value.clone());
            unit
        };
        let wood = |index: usize| {
            let corner = |corner: u32| {
                let (sin, cos) = (f64::from(corner) * std::f64::consts::TAU / f64::from(CORNERS)).sin_cos();
                let centre = [3 + index % 20 * 5, index / 20 * 10 + 5].map(|length| length as f64);
                [centre[0] + 2.0 * cos, centre[1] + 2.0 * sin].map(|length| length * inch as f64)
            };
            json!({"kind": "woods", "points": (0..CORNERS).map(corner).collect::<Vec<_>>()})
        };
        let units: Vec<Value> = (0..rows * IN_ROW * 2).map(unit).collect();
        let woods: Vec<Value> = (0..rows * 20).map(wood).collect();
        let scenario = json!({"rulebook": book, "sides": ["blue", "red"], "turns": 8, "units": units,
            "table": {"size": [104 * inch, rows * 10 * inch], "terrain": woods}});
        let orders =
            (0..rows * IN_ROW).map(|index| format!("u{} move forward {}\n", index * 2, 3 * inch)).collect();
        let battle = engine::begin(
            "table",
            scenario.to_string().as_bytes(),
            built_in_rulebook("table", book)?.into(),
        )?;
        Ok(Self { battle, orders })
    }

    /// Returns how many things happened.
    pub fn judge(&mut self) -> anyhow::Result<usize> {
        let file = open_file("orders.txt", self.orders.as_bytes())?;
        let ruled = self
            .battle
            .judge(&file, Default::default(), Some("seed"), &Reader::ALL)
            .map_err(|_| anyhow::anyhow!("the orders were refused"))?;
        Ok(ruled.reports.iter().map(|report| report.events.len()).sum())
    }
}
