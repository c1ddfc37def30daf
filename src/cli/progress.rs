//! Shows how far a long command has got. It is drawn only on a terminal, and is gone when dropped.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// `template` is indicatif's.
pub fn bar(length: usize, template: &str) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template(&format!("{{spinner}} {template}, {{elapsed}}"))?;
    let bar = ProgressBar::new(length as u64).with_style(style).with_finish(ProgressFinish::AndClear);
    bar.enable_steady_tick(Duration::from_millis(200));
    Ok(bar)
}
