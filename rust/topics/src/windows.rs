//! Counts the sliding windows in which the top words of a topic occur together, for coherence.
//!
//! No window is ever built. A word is present for a stretch of windows, and when a stretch ends it
//! is credited with its overlap with the stretches still open. The cost follows the occurrences of
//! top words, whatever the size of the window.

use std::num::NonZeroUsize;

use doxa_base::{Control, Ragged, check_indices, memory};
use rayon::prelude::*;

use crate::Error;

#[derive(Clone, Copy, Debug)]
pub struct Config {
    /// Tokens in a window. A shorter document is one window.
    pub window: NonZeroUsize,
    /// Take a word as gone once any of its tokens leaves the window, as gensim does.
    pub like_gensim: bool,
}

/// For each topic of `n` words, an `n` by `n` table of the windows that hold both words; end to
/// end. Topics' words are below `n_words`. A token of any other word only takes up room.
pub fn count(
    documents: Ragged<'_, u32>,
    topics: Ragged<'_, u32>,
    n_words: usize,
    config: Config,
    control: &Control,
) -> Result<Vec<u64>, Error> {
    check_indices("word", topics.values(), n_words)?;
    let mut memberships = memory::table("the top words", n_words, 1, Vec::new())?;
    let mut n_cells = 0;
    for words in topics.rows() {
        for &word in words {
            memberships[word as usize].push((words, n_cells));
            n_cells += words.len();
        }
    }
    let zeros = || Ok(memory::table("the pairs of top words", n_cells, 1, 0)?);

    control.plan(documents.n_rows());
    let size = documents
        .n_rows()
        .div_ceil(4 * rayon::current_num_threads())
        .max(1);
    let parts = (0..documents.n_rows()).into_par_iter().step_by(size);
    let parts = parts.map(|first| -> Result<_, Error> {
        let mut scan = Scan {
            memberships: &memberships,
            words: vec![Presence::default(); n_words],
            cells: zeros()?,
        };
        for tokens in documents.rows().skip(first).take(size) {
            scan.document(tokens, config);
            control.advance(1)?;
        }
        Ok(scan.cells)
    });
    let sum = |mut sums: Vec<u64>, part: Vec<u64>| {
        sums.iter_mut().zip(part).for_each(|(sum, n)| *sum += n);
        Ok(sums)
    };
    let mut cells = parts.try_reduce_with(sum).unwrap_or_else(zeros)?;

    // An overlap was credited only to the word that left first.
    let mut rest = &mut cells[..];
    for n in topics.rows().map(<[u32]>::len) {
        let table = rest.split_off_mut(..n * n).expect("each topic has a table");
        for (i, j) in (0..n).flat_map(|i| (0..i).map(move |j| (i, j))) {
            table[i * n + j] += table[j * n + i];
            table[j * n + i] = table[i * n + j];
        }
    }
    Ok(cells)
}

#[derive(Clone, Copy, Default)]
struct Presence {
    /// The word's tokens in the current window.
    tokens: usize,
    /// The window at which its stretch began.
    since: usize,
}

struct Scan<'a> {
    /// For each word, the topics that list it, and where its row of each one's table starts.
    memberships: &'a [Vec<(&'a [u32], usize)>],
    words: Vec<Presence>,
    cells: Vec<u64>,
}

impl Scan<'_> {
    fn document(&mut self, tokens: &[u32], config: Config) {
        let (first, entering) = tokens.split_at(tokens.len().min(config.window.get()));
        for &word in first {
            self.enter(word, 0);
        }
        for (window, (&old, &new)) in (1..).zip(tokens.iter().zip(entering)) {
            self.leave(old, window, config.like_gensim);
            self.enter(new, window);
        }
        for &word in &tokens[entering.len()..] {
            self.leave(word, entering.len() + 1, true);
        }
    }

    #[inline]
    fn enter(&mut self, word: u32, window: usize) {
        if let Some(presence) = self.words.get_mut(word as usize) {
            if presence.tokens == 0 {
                presence.since = window;
            }
            presence.tokens += 1;
        }
    }

    /// Takes one of the word's tokens, or `all` of them, out of `window` and those after it.
    #[inline]
    fn leave(&mut self, word: u32, window: usize, all: bool) {
        let Some(&Presence {
            tokens: tokens @ 1..,
            since,
        }) = self.words.get(word as usize)
        else {
            return;
        };
        let remaining = if all { 0 } else { tokens - 1 };
        if remaining == 0 {
            for &(topic, row) in &self.memberships[word as usize] {
                for (cell, &other) in self.cells[row..].iter_mut().zip(topic) {
                    let other = self.words[other as usize];
                    let overlap = window.saturating_sub(since.max(other.since));
                    *cell += u64::from(other.tokens > 0) * overlap as u64;
                }
            }
        }
        self.words[word as usize].tokens = remaining;
    }
}
