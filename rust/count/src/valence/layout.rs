//! What the rules need to know about each token, as bits.

use std::ops::Range;

use hashbrown::HashMap;

use super::{Hit, Role, Texts};

/// Counts towards the reach of a negator.
pub const CONTENT: u16 = 1;
/// Stands outside the grammar of its sentence.
pub const EMOJI: u16 = 1 << 1;
pub const STARTS_CLAUSE: u16 = 1 << 2;
pub const STARTS_SENTENCE: u16 = 1 << 3;
pub const BARRIER: u16 = 1 << 4;
pub const CONJUNCTION: u16 = 1 << 5;
pub const IMPOSSIBLE: u16 = 1 << 6;
const STOP_WORD: u16 = 1 << 7;
const ENDS_CLAUSE: u16 = 1 << 8;
const ENDS_SENTENCE: u16 = 1 << 9;
const ABBREVIATION: u16 = 1 << 10;
const FULL_STOP: u16 = 1 << 11;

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
    pub sentence_ends: Vec<String>,
    pub clause_ends: Vec<String>,
    pub clause_openers: Vec<String>,
    /// A full stop after one of these ends nothing.
    pub abbreviations: Vec<String>,
    /// A negation stops at these.
    pub barriers: Vec<String>,
    pub conjunctions: Vec<String>,
    /// The first words of the negators that say "cannot".
    pub impossible: Vec<String>,
}

impl Grammar {
    pub(super) fn traits(&self) -> HashMap<String, u16> {
        let mut traits = HashMap::from([(".".to_owned(), FULL_STOP)]);
        for (words, bits) in [
            (&self.stop_words, STOP_WORD),
            (&self.sentence_ends, ENDS_SENTENCE),
            (&self.clause_ends, ENDS_CLAUSE),
            (&self.clause_openers, STARTS_CLAUSE),
            (&self.abbreviations, ABBREVIATION),
            (&self.barriers, BARRIER),
            (&self.conjunctions, CONJUNCTION),
            (&self.impossible, IMPOSSIBLE),
        ] {
            for word in words {
                *traits.entry_ref(word).or_default() |= bits;
            }
        }
        traits
    }
}

/// The bits of each token, and of a sentence start that follows the last one.
pub struct Layout(Vec<u16>);

impl Layout {
    pub fn new(texts: Texts<'_>, traits: &HashMap<String, u16>) -> Self {
        let of_terms: Vec<u16> = (texts.terms.iter())
            .map(|term| {
                let bits = traits.get(term.text).copied().unwrap_or(0);
                match term.kind {
                    Kind::Word if bits & STOP_WORD == 0 => bits | CONTENT,
                    Kind::Emoji => bits | EMOJI,
                    _ => bits,
                }
            })
            .collect();
        let mut marks = Vec::with_capacity(texts.rows.values().len() + 1);
        let (mut previous, mut ended) = (0, 0);
        marks.extend(texts.rows.values().iter().map(|&term| {
            let bits = of_terms[term as usize];
            // A run such as "?!" ends a sentence once.
            let opens = ended & !bits;
            let is_abbreviated = previous & ABBREVIATION != 0 && bits & FULL_STOP != 0;
            (previous, ended) = (bits, bits * u16::from(!is_abbreviated));
            bits | (u16::from(opens & ENDS_CLAUSE != 0) * STARTS_CLAUSE)
                | (u16::from(opens & ENDS_SENTENCE != 0) * (STARTS_CLAUSE | STARTS_SENTENCE))
        }));
        marks.push(0);
        for &position in texts.rows.bounds() {
            marks[position] |= STARTS_CLAUSE | STARTS_SENTENCE;
        }
        for &position in texts.breaks {
            if let Some(bits) = marks.get_mut(position) {
                *bits |= STARTS_CLAUSE;
            }
        }
        Self(marks)
    }

    /// An opinion is content even if it is a stop word, and a cue is not.
    pub fn mark_content(&mut self, hits: &[Hit]) {
        for Hit { first, entry, .. } in hits {
            let is_content = entry.score != 0.0 && entry.role != Role::Intensifier;
            self.0[*first] = self.0[*first] & !CONTENT | (u16::from(is_content) * CONTENT);
        }
    }

    pub fn has(&self, position: usize, bits: u16) -> bool {
        self.0[position] & bits != 0
    }

    pub fn is_content_word(&self, position: usize) -> bool {
        self.0[position] & (CONTENT | EMOJI) == CONTENT
    }

    /// The tokens from `position` up to the next with one of the bits, or to the next sentence.
    pub fn until(&self, position: usize, bits: u16) -> impl Iterator<Item = usize> {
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
