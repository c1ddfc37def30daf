//! Help for whoever writes a rule by hand: worked examples, the manual and the vocabulary.

use maud::{Markup, PreEscaped, html};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

use crate::http::pages::parts::folded;
use crate::service::WORKED_EXAMPLES;

/// Our own docs from their heading `first` on. They hold no user's text.
fn manual(markdown: &str, first: &str) -> Markup {
    let body = markdown.find(first).map_or(markdown, |start| &markdown[start..]);
    let is_link = |event: &Event| matches!(event, Event::Start(Tag::Link { .. }) | Event::End(TagEnd::Link));
    let mut page = String::new();
    let events = Parser::new_ext(body, Options::ENABLE_TABLES);
    pulldown_cmark::html::push_html(&mut page, events.filter(|event| !is_link(event)));
    html! { div.manual { (PreEscaped(page)) } }
}

pub fn worked_examples() -> Markup {
    html! { section.card #worked-examples {
        h2 { "Worked examples" }
        p.quiet { "An example club wrote these by hand. Open one to see how, or to copy it and change it." }
        @for example in WORKED_EXAMPLES.iter() {
            (folded(&example.rule.explanation, html! {
                pre.wrapped { (example.toml) }
                button type="button" data-example=(example.rule.id) { "Copy it into my book" }
                output {}
            }))
        }
    } }
}

pub fn vocabulary() -> Markup {
    html! { section.card #vocabulary {
        h2 { "Writing a rule by hand" }
        (folded("How to write a rule", manual(include_str!("../../../../docs/reference/rulebooks.md"), "## The book as text")))
        (folded("The names that a rule may use", html! {
            label { "Find a name" input #find type="search"; }
            div #names tabindex="0" role="region" aria-label="The names" { (manual(&crate::hexgame::rules::vocabulary(), "## ")) }
        }))
    } }
}
