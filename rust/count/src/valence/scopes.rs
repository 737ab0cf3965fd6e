//! Which tokens a cue governs, judged from word order and punctuation, or given by trees.

use std::ops::Range;

use super::layout::{BARRIER, CONJUNCTION, CONTENT, IMPOSSIBLE, Layout, STARTS_CLAUSE};
use super::shifts::{CONCESSION, CONTRAST, HYPOTHETICAL, NEGATED, WISH};
use super::{Hit, Role, Texts};

/// However few content words there are, a negator looks no further. This keeps the time linear.
const MOST_TOKENS: usize = 32;
/// Only an opinion this strong can be one that there cannot be enough of.
const STRONG: f64 = 3.0;

/// What dependency trees say about each token. Trailing cues keep the scopes of word order.
#[derive(Clone, Copy)]
pub struct Trees<'a> {
    /// The rules whose leading cues govern it, other than contrast.
    pub covers: &'a [u16],
    /// For an adjective, the position of its noun. For other tokens, any position out of range.
    pub nouns: &'a [u32],
}

/// For each token, the rules that govern it. Two negations cancel.
pub fn cover(hits: &[Hit], layout: &Layout, texts: Texts<'_>) -> Vec<u16> {
    let ids = texts.rows.values();
    let mut covers = (texts.trees).map_or_else(|| vec![0; ids.len()], |trees| trees.covers.into());
    let is_wanted = |cue: &Hit| cue.entry.trailing || texts.trees.is_none();

    let negators: Vec<&Hit> = (0..hits.len())
        .filter(|&at| hits[at].entry.role == Role::Negator && !is_utmost(hits, at, layout))
        .map(|at| &hits[at])
        .collect();
    // "No smell no leaks" is a list, where "nothing I don't love" is a double negation.
    let text = |cue: &Hit| texts.terms[ids[cue.first] as usize].text;
    let is_list =
        |one: &Hit, next: &Hit| text(one) == text(next) || layout.has(next.first, CONJUNCTION);
    for (at, cue) in negators
        .iter()
        .enumerate()
        .filter(|(_, cue)| is_wanted(cue))
    {
        let mut scope = reach(cue, layout);
        if let Some(next) = negators.get(at + 1).filter(|next| is_list(cue, next)) {
            scope.end = scope.end.min(next.first);
        }
        if let Some(last) = negators[..at].last().filter(|last| is_list(last, cue)) {
            scope.start = scope.start.max(last.stop);
        }
        scope.for_each(|position| covers[position] ^= NEGATED);
    }

    for cue in hits {
        let (rule, edge) = match cue.entry.role {
            Role::Contrast => (CONTRAST, 0),
            Role::Concession if is_wanted(cue) => (CONCESSION, STARTS_CLAUSE),
            Role::Hypothetical if is_wanted(cue) => (HYPOTHETICAL, STARTS_CLAUSE),
            Role::Wish if is_wanted(cue) => (WISH, STARTS_CLAUSE),
            _ => continue,
        };
        if cue.entry.trailing {
            reach(cue, layout).for_each(|position| covers[position] |= rule);
            continue;
        }
        for position in layout.until(cue.stop, edge) {
            // An earlier cue has then covered the rest too.
            if covers[position] & rule != 0 {
                break;
            }
            covers[position] |= rule;
        }
    }
    covers
}

/// The few content words after a cue, or before a trailing one, within its clause.
pub fn reach(cue: &Hit, layout: &Layout) -> Range<usize> {
    const EDGE: u8 = BARRIER | STARTS_CLAUSE;
    let mut left = cue.entry.amount as usize;
    let is_within = |&position: &usize| {
        let goes_on = left > 0;
        left = left.saturating_sub(usize::from(layout.has(position, CONTENT)));
        goes_on
    };
    if cue.entry.trailing {
        let before = (0..cue.first).rev().take(MOST_TOKENS);
        let before = before.take_while(|position| !layout.has(position + 1, EDGE));
        cue.first - before.take_while(is_within).count()..cue.first
    } else {
        let after = layout.until(cue.stop, EDGE).take(MOST_TOKENS);
        cue.stop..cue.stop + after.take_while(is_within).count()
    }
}

/// Whether a negator says that an opinion cannot go further, as in "couldn't be easier" and
/// "can't recommend it enough".
fn is_utmost(hits: &[Hit], at: usize, layout: &Layout) -> bool {
    let cue = &hits[at];
    if !layout.has(cue.first, IMPOSSIBLE) {
        return false;
    }
    let is_strong = |hit: &Hit| hit.entry.score.abs() >= STRONG;
    let is_limit = |hit: &Hit| hit.entry.role == Role::Utmost;
    let in_one_clause = |first: &Hit, last: &Hit| {
        last.first.abs_diff(first.first) <= MOST_TOKENS
            && (first.stop..=last.first).all(|position| !layout.has(position, STARTS_CLAUSE))
    };
    match (cue.entry.trailing, &hits[..at], &hits[at + 1..]) {
        (true, [.., limit, opinion], _) => {
            is_limit(limit) && is_strong(opinion) && in_one_clause(limit, cue)
        }
        (false, _, [better, ..]) if is_limit(better) && better.entry.score != 0.0 => {
            in_one_clause(cue, better)
        }
        (false, _, [opinion, limit, ..]) => {
            is_limit(limit) && is_strong(opinion) && in_one_clause(cue, limit)
        }
        _ => false,
    }
}
