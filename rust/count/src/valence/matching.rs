//! Finds the entries of a rulebook in texts.

use doxa_base::{Error, Ragged};

use super::layout::{Kind, Layout};
use super::{Entry, Hit, Role, Rulebook, Texts};

/// Appends a word as the trie holds it. Han words run into each other, so segmentation cannot
/// hide one.
pub fn spell(word: &str, spelled: &mut String) {
    let is_han = |letter| matches!(letter, '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{323af}');
    spelled.push_str(word);
    if !word.ends_with(is_han) {
        spelled.push(' ');
    }
}

impl Hit {
    fn new(first: usize, stop: usize, entry: Entry) -> Self {
        Self {
            first,
            stop,
            entry,
            value: entry.score,
            rules: 0,
        }
    }
}

impl Rulebook {
    /// Hits in the order of their ends, so that a degree word comes before a phrase that holds it.
    pub(super) fn find(&self, texts: Texts<'_>, layout: &Layout) -> Result<Vec<Hit>, Error> {
        let mut spelled = String::with_capacity(8 * texts.terms.len());
        let spans: Vec<_> = (texts.terms.iter())
            .map(|term| {
                let start = spelled.len();
                if term.kind != Kind::Ending {
                    spell(term.text, &mut spelled);
                }
                start..spelled.len()
            })
            .collect();
        let spellings: Vec<&str> = spans.into_iter().map(|span| &spelled[span]).collect();
        let listed = self.listed(texts.rows, &spellings)?;
        let hits = with_variants(listed, texts);
        let interrupted = self.interrupted(&hits, texts.rows.values(), &spellings, layout)?;
        Ok(prefer(interrupted, hits))
    }

    fn listed(
        &self,
        rows: Ragged<'_, u32>,
        spellings: &[&str],
    ) -> Result<impl Iterator<Item = Hit> + use<'_>, Error> {
        let found = self.trie.find(rows, spellings)?;
        let spans = found.firsts.into_iter().zip(found.stops);
        Ok((spans.zip(found.phrases))
            .map(|((first, stop), phrase)| Hit::new(first, stop, self.entries[phrase as usize])))
    }

    /// The phrases that a degree word interrupts, as in "works really well".
    fn interrupted(
        &self,
        hits: &[Hit],
        ids: &[u32],
        spellings: &[&str],
        layout: &Layout,
    ) -> Result<Vec<Hit>, Error> {
        // Each clause that has degree words is matched again without them.
        let (mut kept, mut bounds) = (Vec::new(), vec![0]);
        let mut degrees = (hits.iter().filter(|hit| hit.entry.role.is_degree())).peekable();
        while let Some(degree) = degrees.peek() {
            let mut clause = layout.clause(degree.first);
            while let Some(degree) = degrees.next_if(|degree| degree.first < clause.end) {
                kept.extend(clause.start..degree.first);
                clause.start = degree.stop;
            }
            kept.extend(clause);
            bounds.push(kept.len());
        }
        if kept.is_empty() {
            return Ok(Vec::new());
        }
        let terms: Vec<u32> = kept.iter().map(|&position| ids[position]).collect();
        let found = self.listed(Ragged::new(&bounds, &terms)?, spellings)?;
        Ok(found
            .filter_map(|hit| {
                let (first, stop) = (kept[hit.first], kept[hit.stop - 1] + 1);
                let is_new = stop - first > hit.stop - hit.first && hit.entry.role == Role::None;
                is_new.then_some(Hit { first, stop, ..hit })
            })
            .collect())
    }
}

/// Adds the variants among the tokens that no hit covers.
fn with_variants(listed: impl Iterator<Item = Hit>, texts: Texts<'_>) -> Vec<Hit> {
    let ids = texts.rows.values();
    let is_variant: Vec<bool> = (texts.terms.iter().map(|term| term.variant.is_some())).collect();
    let variants = |first: usize, stop: usize| {
        (first..stop)
            .filter(|&position| is_variant[ids[position] as usize])
            .filter_map(|at| Some(Hit::new(at, at + 1, texts.terms[ids[at] as usize].variant?)))
    };
    let (mut hits, mut done) = (Vec::with_capacity(listed.size_hint().0), 0);
    for hit in listed {
        hits.extend(variants(done, hit.first));
        hits.push(hit);
        done = hit.stop;
    }
    hits.extend(variants(done, ids.len()));
    hits
}

/// Puts phrases in place of the hits that they overlap, other than degree words.
fn prefer(phrases: Vec<Hit>, hits: Vec<Hit>) -> Vec<Hit> {
    let mut merged = Vec::with_capacity(hits.len());
    let mut hits = hits.into_iter().peekable();
    for phrase in phrases {
        while let Some(hit) = hits.next_if(|hit| hit.first < phrase.stop) {
            let is_inside = hit.stop < phrase.stop && hit.entry.role.is_degree();
            if hit.stop <= phrase.first || is_inside {
                merged.push(hit);
            }
        }
        merged.push(phrase);
    }
    merged.extend(hits);
    merged
}
