//! A part's report and history, with what later saves have shown of it.

use crate::record::Part;
use crate::record::Settled;
use crate::record::disputes::title_of;
use crate::record::settlements::part_of;
use crate::ruling::{Reader, Report};
use crate::service::Result;
use crate::service::access::Access;
use crate::store::Db;

impl Access {
    /// The report as issued, with later findings about this part in place of those that they settle.
    pub async fn settled_report(&self, db: &mut Db, turn: &Part, reader: Reader) -> Result<Report> {
        let mut report: Report = serde_json::from_slice(&self.issued_report(db, turn, reader).await?)?;
        for Settled { by, settlement, .. } in self.game.status.settlements.of(turn.seq()) {
            let settling = super::read::turn(db, self.game.id, *by).await?;
            let mut later: Report =
                serde_json::from_slice(&self.issued_report(db, &settling, reader).await?)?;
            later.findings.retain(|finding| part_of(finding) == Some(settlement.part));
            report.settle(later.findings);
        }
        Ok(report)
    }

    /// A sentence for each matter that this part settled and the reader knows of, each after a space.
    pub fn tell_settlements(&self, turn: &Part) -> String {
        if self.reader == Reader::Public {
            return String::new();
        }
        let sides = self.game.sides();
        let mut told = String::new();
        for settlement in self.game.status.settlements.made_by(turn.seq()) {
            let seq = settlement.seq;
            for (rule, level) in settlement.raised.get(self.reader.name(&sides)).into_iter().flatten() {
                told += &format!(" Its clock shows a {level} in move {seq}: \"{}\".", title_of(rule));
            }
            for rule in &settlement.cleared {
                told += &format!(" Its clock clears move {seq} of \"{}\".", title_of(rule));
            }
        }
        told
    }
}
