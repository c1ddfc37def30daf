//! Tabs. `web/lib/tabs.js` switches between them, and keeps the open one in the page's address.

use maud::{Markup, html};

pub struct Tab {
    /// The id of the first thing in it, so that a link to that opens the tab.
    anchor: &'static str,
    label: &'static str,
    content: Markup,
}

impl Tab {
    pub fn new(anchor: &'static str, label: &'static str, content: Markup) -> Self {
        Self { anchor, label, content }
    }
}

/// The first is open.
pub fn tabs(label: &str, tabs: &[Tab]) -> Markup {
    html! {
        div.tabs {
            div role="tablist" aria-label=(label) {
                @for (index, tab) in tabs.iter().enumerate() {
                    button type="button" role="tab" id={ "tab-" (tab.anchor) } data-anchor=(tab.anchor) aria-controls={ "panel-" (tab.anchor) }
                        aria-selected=(index == 0) tabindex=(if index == 0 { 0 } else { -1 }) { (tab.label) }
                }
            }
            @for (index, tab) in tabs.iter().enumerate() {
                div role="tabpanel" id={ "panel-" (tab.anchor) } aria-labelledby={ "tab-" (tab.anchor) } hidden[index > 0] { (tab.content) }
            }
        }
    }
}
