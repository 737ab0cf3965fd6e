//! What the rules need to know about each token, as bits.

use std::ops::Range;

use doxa_base::Error;
use hashbrown::HashMap;

use super::{Hit, Role, Texts};
use crate::clauses;

pub use clauses::{STARTS_CLAUSE, STARTS_SENTENCE};
/// Counts towards the reach of a negator.
pub const CONTENT: u8 = 1 << 2;
/// Stands outside the grammar of its sentence.
pub const EMOJI: u8 = 1 << 3;
pub const BARRIER: u8 = 1 << 4;
pub const CONJUNCTION: u8 = 1 << 5;
pub const IMPOSSIBLE: u8 = 1 << 6;
const STOP_WORD: u8 = 1 << 7;

/// What a term is, as far as the rules care.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Word,
    Emoji,
    /// A particle or an ending, which phrases step over.
    Ending,
    Other,
}

/// Lists of function words.
#[derive(Default)]
pub struct Grammar {
    pub stop_words: Vec<String>,
    /// A negation stops at these.
    pub barriers: Vec<String>,
    pub conjunctions: Vec<String>,
    /// The first words of the negators that say "cannot".
    pub impossible: Vec<String>,
    /// The terms that bound clauses, with their marks.
    pub boundaries: Vec<(String, u8)>,
}

/// What is listed about a function word.
#[derive(Clone, Copy, Default)]
pub struct Traits {
    bits: u8,
    marks: u8,
}

impl Grammar {
    pub(super) fn traits(&self) -> HashMap<String, Traits> {
        let mut traits = HashMap::<String, Traits>::new();
        for (words, bits) in [
            (&self.stop_words, STOP_WORD),
            (&self.barriers, BARRIER),
            (&self.conjunctions, CONJUNCTION),
            (&self.impossible, IMPOSSIBLE),
        ] {
            for word in words {
                traits.entry_ref(word).or_default().bits |= bits;
            }
        }
        for (word, marks) in &self.boundaries {
            traits.entry_ref(word).or_default().marks = *marks;
        }
        traits
    }
}

/// The bits of each token, and of a sentence start that follows the last one.
pub struct Layout(Vec<u8>);

impl Layout {
    pub fn new(texts: Texts<'_>, traits: &HashMap<String, Traits>) -> Result<Self, Error> {
        let (of_terms, marks): (Vec<u8>, Vec<u8>) = (texts.terms.iter())
            .map(|term| {
                let Traits { bits, marks } = traits.get(term.text).copied().unwrap_or_default();
                match term.kind {
                    Kind::Word if bits & STOP_WORD == 0 => (bits | CONTENT, marks),
                    Kind::Emoji => (bits | EMOJI, marks),
                    _ => (bits, marks),
                }
            })
            .unzip();
        let mut of_tokens = clauses::starts(texts.rows, &marks)?;
        for (bits, &term) in of_tokens.iter_mut().zip(texts.rows.values()) {
            *bits |= of_terms[term as usize];
        }
        for &position in texts.breaks {
            if let Some(bits) = of_tokens.get_mut(position) {
                *bits |= STARTS_CLAUSE;
            }
        }
        Ok(Self(of_tokens))
    }

    /// An opinion is content even if it is a stop word, and a cue is not.
    pub fn mark_content(&mut self, hits: &[Hit]) {
        for Hit { first, entry, .. } in hits {
            let is_content = entry.score != 0.0 && entry.role != Role::Intensifier;
            self.0[*first] = self.0[*first] & !CONTENT | (u8::from(is_content) * CONTENT);
        }
    }

    pub fn has(&self, position: usize, bits: u8) -> bool {
        self.0[position] & bits != 0
    }

    pub fn is_content_word(&self, position: usize) -> bool {
        self.0[position] & (CONTENT | EMOJI) == CONTENT
    }

    /// The tokens from `position` up to the next with one of the bits, or to the next sentence.
    pub fn until(&self, position: usize, bits: u8) -> impl Iterator<Item = usize> {
        (position..).take_while(move |&next| !self.has(next, bits | STARTS_SENTENCE))
    }

    /// The clause that holds a token.
    pub fn clause(&self, position: usize) -> Range<usize> {
        let first = (0..=position).rfind(|&other| self.has(other, STARTS_CLAUSE));
        first.unwrap_or(0)..position + 1 + self.until(position + 1, STARTS_CLAUSE).count()
    }

    /// Whether nothing, not even the end of a clause, comes between two hits.
    pub fn adjacent(&self, before: &Hit, after: &Hit) -> bool {
        after.first <= before.stop && !self.has(before.stop, STARTS_CLAUSE)
    }
}
