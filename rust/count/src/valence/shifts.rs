//! How its context changes the score of an opinion.

use super::layout::{CONTENT, EMOJI, Layout, STARTS_CLAUSE};
use super::scopes::{Trees, reach};
use super::{Hit, Role};

pub const INTENSIFIED: u16 = 1;
pub const EXCESS: u16 = 1 << 1;
pub const CONFLICT: u16 = 1 << 2;
pub const NEGATED: u16 = 1 << 3;
pub const CONTRAST: u16 = 1 << 4;
pub const CONCESSION: u16 = 1 << 5;
pub const HYPOTHETICAL: u16 = 1 << 6;
pub const WISH: u16 = 1 << 7;

/// The constants of the rules, which `doxa.sentiment.rules.Settings` explains.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    pub shift: f64,
    pub contrast: f64,
    pub negative_weight: f64,
    pub negated_praise: f64,
    pub negated_blame: f64,
    pub concession: f64,
    pub wish: f64,
    pub excess: f64,
    pub faint: f64,
    pub most_intensity: f64,
}

impl Hit {
    fn change(&mut self, rule: u16, value: f64) {
        self.value = value;
        self.rules |= rule;
    }

    fn is_opinion(&self) -> bool {
        self.entry.score != 0.0
    }
}

pub fn apply(
    hits: &mut [Hit],
    layout: &Layout,
    covers: &[u16],
    trees: Option<Trees<'_>>,
    settings: &Settings,
) {
    apply_degrees(hits, layout, settings);
    silence_busy_negators(hits, layout);
    resolve_conflicts(hits, layout, trees);
    for hit in hits {
        if hit.is_opinion() {
            let is_emoji = layout.has(hit.first, EMOJI);
            let allowed = if is_emoji { CONCESSION | CONTRAST } else { !0 };
            apply_scopes(hit, covers[hit.first] & allowed, settings);
        } else {
            hit.value = 0.0;
        }
    }
}

/// Degree words scale the opinion that they lead to, and then have no score of their own.
fn apply_degrees(hits: &mut [Hit], layout: &Layout, settings: &Settings) {
    let touches_next = |hits: &[Hit], at: usize| {
        (hits.get(at + 1)).is_some_and(|next| layout.adjacent(&hits[at], next))
    };
    // Going backwards, so as to know where the current run of cues leads.
    let mut chain_end = 0;
    for at in (0..hits.len()).rev() {
        let Hit { entry, stop, .. } = hits[at];
        let passes_on = entry.role.is_degree() || entry.role == Role::Negator;
        if !passes_on || entry.trailing || !touches_next(hits, at) {
            chain_end = at;
        }
        if !entry.role.is_degree() {
            continue;
        }
        let follows = entry.trailing && at > 0 && touches_next(hits, at - 1);
        let target = if follows { at - 1 } else { chain_end };
        if target != at && hits[target].is_opinion() {
            let opinion = &mut hits[target];
            let score = opinion.entry.score;
            if entry.role == Role::Excess && 0.0 < score && score <= settings.faint {
                opinion.change(EXCESS, settings.excess);
            } else if entry.amount != 0.0 {
                let most = settings.most_intensity * score.abs().max(settings.excess.abs());
                let value = opinion.value * (1.0 + entry.amount);
                opinion.change(INTENSIFIED, value.clamp(-most, most));
            }
            hits[at].entry.score = 0.0;
        } else if entry.role == Role::Excess
            && !touches_next(hits, at)
            && layout.has(stop, CONTENT)
            && !layout.has(stop, STARTS_CLAUSE)
        {
            // Before a word that has no score, "too" is itself the opinion.
            (hits[at].stop, hits[at].entry.score) = (stop + 1, settings.excess);
            hits[at].change(EXCESS, settings.excess);
        }
    }
}

/// By itself "lacks" is a complaint, but in "lacks charm" it only negates.
fn silence_busy_negators(hits: &mut [Hit], layout: &Layout) {
    for at in 0..hits.len() {
        if hits[at].entry.role == Role::Negator && hits[at].is_opinion() {
            let scope = reach(&hits[at], layout);
            let before = hits[..at]
                .iter()
                .rev()
                .take_while(|hit| hit.first >= scope.start);
            let after = hits[at + 1..]
                .iter()
                .take_while(|hit| hit.first < scope.end);
            if before.chain(after).any(Hit::is_opinion) {
                hits[at].entry.score = 0.0;
            }
        }
    }
}

/// In "a perfect disaster" and "a terrible beauty", the positive word does not count.
fn resolve_conflicts(hits: &mut [Hit], layout: &Layout, trees: Option<Trees<'_>>) {
    let is_word = |hit: &Hit| hit.is_opinion() && !layout.has(hit.first, EMOJI);
    let words: Vec<usize> = (0..hits.len()).filter(|&at| is_word(&hits[at])).collect();
    for (number, &first) in words.iter().enumerate() {
        let second = match trees {
            None => (words.get(number + 1)).filter(|&&at| layout.adjacent(&hits[first], &hits[at])),
            Some(trees) => {
                let noun = trees.nouns[hits[first].stop - 1] as usize;
                let found = words.binary_search_by_key(&noun, |&at| hits[at].stop - 1);
                found.ok().map(|number| &words[number])
            }
        };
        if let Some(&second) = second
            && hits[first].value * hits[second].value < 0.0
        {
            let positive = if hits[first].value > 0.0 {
                first
            } else {
                second
            };
            hits[positive].change(CONFLICT, 0.0);
        }
    }
}

fn apply_scopes(hit: &mut Hit, cover: u16, settings: &Settings) {
    if cover & NEGATED != 0 && hit.value != 0.0 {
        let negated = if settings.shift > 0.0 {
            hit.value - settings.shift * hit.value.signum()
        } else if hit.value > 0.0 {
            hit.value * settings.negated_praise
        } else {
            hit.value * settings.negated_blame
        };
        hit.change(NEGATED, negated);
    }
    if cover & WISH != 0 {
        hit.change(WISH, hit.value.max(0.0) * settings.wish);
    } else if cover & HYPOTHETICAL != 0 {
        hit.change(HYPOTHETICAL, 0.0);
    }
    if cover & CONCESSION != 0 {
        hit.change(CONCESSION, hit.value * settings.concession);
    }
    if cover & CONTRAST != 0 {
        hit.change(CONTRAST, hit.value * settings.contrast);
    }
    if hit.value < 0.0 {
        hit.value *= settings.negative_weight;
    }
}
