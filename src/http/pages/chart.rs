//! A line chart of a battle's moves, with night shaded. `web/story.css` colours it.

use maud::{Markup, html};

use super::parts::capital;
use crate::ruling::Light;
use crate::service::Moment;

const WIDTH: f64 = 420.0;
const HEIGHT: f64 = 210.0;
const LEFT: f64 = 52.0;
const RIGHT: f64 = WIDTH - 12.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 36.0;
const TURNS_LABELLED: usize = 8;

pub struct Chart<'a> {
    pub title: &'a str,
    /// The blue side first.
    pub sides: &'a [String],
    pub moments: &'a [Moment],
    /// `None` if the reader may not know it.
    pub value: fn(&Moment, &str) -> Option<f64>,
}

/// "12,400", or "1.25".
pub fn figure(value: f64) -> String {
    if value.fract() != 0.0 {
        return format!("{}", (value * 100.0).round() / 100.0);
    }
    let digits = format!("{value}");
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A round step, of which about four reach `most`.
fn step_for(most: f64) -> f64 {
    let power = 10_f64.powf((most / 4.0).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|times| times * power)
        .find(|step| step * 5.0 >= most)
        .unwrap_or(10.0 * power)
}

impl Chart<'_> {
    fn x(&self, place: f64) -> f64 {
        let share = place / self.moments.len().saturating_sub(1).max(1) as f64;
        (LEFT + share * (RIGHT - LEFT)).round()
    }

    /// Nothing, if every figure is 0 or unknown.
    pub fn render(&self) -> Markup {
        let known = |side: &&String| self.moments.iter().any(|moment| (self.value)(moment, side).is_some());
        let sides: Vec<_> = self.sides.iter().filter(known).collect();
        let values = || {
            sides.iter().flat_map(|side| self.moments.iter().filter_map(|moment| (self.value)(moment, side)))
        };
        let most = values().fold(0.0, f64::max);
        if most == 0.0 {
            return html! {};
        }
        let is_whole = values().all(|value| value.fract() == 0.0);
        let step = if is_whole { step_for(most).max(1.0) } else { step_for(most).max(0.01) };
        let steps = (most / step).ceil();
        let y = |value: f64| (BOTTOM - value / (steps * step) * (BOTTOM - TOP)).round();
        let line = |side: &str| {
            let points = self.moments.iter().enumerate().filter_map(|(place, moment)| {
                Some(format!("{},{}", self.x(place as f64), y((self.value)(moment, side)?)))
            });
            points.collect::<Vec<_>>().join(" ")
        };
        let is_second = |side: &String| *side != self.sides[0];
        html! {
            figure.chart {
                figcaption {
                    strong { (self.title) }
                    @for side in &sides { " " span.key.second[is_second(side)] { (capital(side)) } }
                    @if self.moments.iter().any(|moment| moment.light == Some(Light::Night)) { " " span.key.night { "Night" } }
                }
                svg viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } role="img" aria-label={ (self.title) " by turn. The table below has the figures." } {
                    (self.nights())
                    @for value in (0..=steps as u32).map(|count| f64::from(count) * step) {
                        line.grid x1=(LEFT) x2=(RIGHT) y1=(y(value)) y2=(y(value)) {}
                        text x=(LEFT - 6.0) y=(y(value) + 4.0) text-anchor="end" { (figure(value)) }
                    }
                    (self.turns())
                    @for side in &sides { polyline.second[is_second(side)] points=(line(side)) {} }
                }
                (self.table(&sides))
            }
        }
    }

    /// A move fills the stretch that leads up to its point.
    fn nights(&self) -> Markup {
        let nights = self.moments.iter().enumerate().filter(|(_, moment)| moment.light == Some(Light::Night));
        html! { @for (place, _) in nights {
            @let left = self.x(place.saturating_sub(1) as f64);
            rect.night x=(left) y=(TOP) width=(self.x(place as f64) - left) height=(BOTTOM - TOP) {}
        } }
    }

    fn turns(&self) -> Markup {
        let starts = self.moments.windows(2).enumerate().filter(|(_, pair)| pair[0].turn != pair[1].turn);
        let starts: Vec<_> = starts.filter_map(|(place, pair)| Some((place, pair[1].turn?))).collect();
        html! {
            @for (place, turn) in starts.iter().step_by(starts.len().div_ceil(TURNS_LABELLED).max(1)) {
                @let x = self.x(*place as f64);
                line.grid x1=(x) x2=(x) y1=(BOTTOM) y2=(BOTTOM + 5.0) {}
                text x=(x) y=(BOTTOM + 17.0) text-anchor="middle" { (turn) }
            }
            text x=((LEFT + RIGHT) / 2.0) y=(HEIGHT - 3.0) text-anchor="middle" { "Turn" }
        }
    }

    fn table(&self, sides: &[&String]) -> Markup {
        html! {
            details {
                summary { "The figures" }
                table.figures {
                    tr { th { "After" } @for side in sides { th { (capital(side)) } } }
                    @for moment in self.moments {
                        tr {
                            td { @match (moment.turn, &moment.side) {
                                (Some(turn), Some(side)) => { "Turn " (turn) ", " (capital(side)) @if moment.light == Some(Light::Night) { " (night)" } },
                                _ => "Deployment",
                            } }
                            @for side in sides { td { ((self.value)(moment, side).map(figure).unwrap_or_default()) } }
                        }
                    }
                }
            }
        }
    }
}
