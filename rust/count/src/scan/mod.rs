//! Tokenizing without knowing any rule.
//!
//! A *chunk* is a line break, or what lies between ASCII spaces and control characters. A *word*
//! is a token as it was typed, but in ASCII lower case. Most of both repeat, so the rules, which
//! are in Python, see each distinct one once. A batch of texts takes three steps:
//!
//! 1. [`Scanner::scan`] returns the new chunks, and the rules find the tokens in them.
//! 2. [`Scanner::cut`] returns the new words among those, and the rules give each its term.
//! 3. [`Scanner::expand`] copies the terms to every occurrence.
//!
//! Offsets count characters, as Python's do.

mod chunks;
mod plain;

use std::ops::Range;

use doxa_base::simd::prefetch;
use doxa_base::{Error, check_length};
use fearless_simd::{Level, dispatch};

use crate::GAP;
use crate::table::AHEAD;
use chunks::{Chunks, Found};
pub use plain::Plain;

/// Tokens as parallel arrays, with the bounds of each text.
#[derive(Debug, Default, PartialEq)]
pub struct Tokens {
    pub bounds: Vec<usize>,
    pub ids: Vec<u32>,
    pub starts: Vec<u32>,
    pub ends: Vec<u32>,
}

/// A token within its chunk.
#[derive(Clone, Copy)]
struct Piece {
    term: u32,
    start: u32,
    end: u32,
}

/// Remembers chunks and words from one batch of texts to the next.
pub struct Scanner {
    simd: Level,
    plain: Plain,
    chunks: Chunks,
    /// Chunk `c` has the pieces from `piece_bounds[c]` to `piece_bounds[c + 1]`.
    piece_bounds: Vec<u32>,
    pieces: Vec<Piece>,
    words: Chunks,
    term_of_word: Vec<u32>,
    batch: Batch,
}

/// What one step leaves for the next.
#[derive(Default)]
struct Batch {
    chunks: Found,
    /// Where each text's chunks stop.
    text_stops: Vec<usize>,
    /// The word of each new chunk that is plain.
    plain_words: Vec<Option<Range<usize>>>,
    /// The tokens of the new chunks: where each lies in its chunk, and its word.
    spans: Vec<Range<usize>>,
    words: Found,
    /// How many tokens each new chunk has.
    lengths: Vec<usize>,
}

impl Scanner {
    pub fn new(plain: Plain, simd: Level) -> Self {
        Self {
            simd,
            plain,
            chunks: Chunks::default(),
            piece_bounds: vec![0],
            pieces: Vec::new(),
            words: Chunks::default(),
            term_of_word: Vec::new(),
            batch: Batch::default(),
        }
    }

    /// How many tokens are remembered, so that the caller can bound memory by starting afresh.
    pub fn remembered(&self) -> usize {
        self.pieces.len()
    }

    /// Reads UTF-8 texts. Returns the new chunks that are not plain, each followed by a space.
    pub fn scan(&mut self, texts: &[&[u8]]) -> Vec<u8> {
        let mut batch = Batch::default();
        self.chunks
            .expect(texts.iter().map(|text| text.len()).sum());
        dispatch!(self.simd, simd => for text in texts {
            self.chunks.read(simd, text, &mut batch.chunks);
            batch.text_stops.push(batch.chunks.numbers.len());
        });
        let mut unsplit = Vec::new();
        for chunk in batch.chunks.unseen_chunks() {
            let word = self.plain.word(chunk);
            if word.is_none() {
                unsplit.extend_from_slice(chunk);
                unsplit.push(b' ');
            }
            batch.plain_words.push(word);
        }
        self.batch = batch;
        unsplit
    }

    /// Takes what `scan` returned, which may be respelled character for character, and the start
    /// and end of each token in it. Returns the new words, each followed by a space.
    pub fn cut(&mut self, unsplit: &str, edges: &[u32]) -> Result<&[u8], Error> {
        let batch = &mut self.batch;
        let mut unsplit = Unsplit::new(unsplit, edges);
        let mut words = Vec::new();
        for (chunk, word) in batch.chunks.unseen_chunks().zip(&batch.plain_words) {
            let first = batch.spans.len();
            let mut add = |span: Range<usize>, word: &[u8]| {
                batch.spans.push(span);
                words.extend_from_slice(word);
                words.push(b' ');
            };
            if let Some(word) = word {
                (0..word.start).for_each(|at| add(at..at + 1, &chunk[at..=at]));
                add(word.clone(), &chunk[word.clone()]);
                (word.end..chunk.len()).for_each(|at| add(at..at + 1, &chunk[at..=at]));
            } else {
                unsplit.split_next(add);
            }
            batch.lengths.push(batch.spans.len() - first);
        }
        check_length(
            "the array of edges",
            edges.len(),
            edges.len() - unsplit.edges.len(),
        )?;
        words.make_ascii_lowercase();
        self.words.expect(words.len());
        dispatch!(self.simd, simd => self.words.read(simd, &words, &mut batch.words));
        Ok(&batch.words.unseen)
    }

    /// Takes the term of each word that `cut` returned, or [`GAP`] to drop the word.
    /// Returns the tokens of the texts.
    pub fn expand(&mut self, terms: &[u32]) -> Result<Tokens, Error> {
        let batch = std::mem::take(&mut self.batch);
        self.learn(&batch, terms)?;
        let (numbers, offsets) = (&batch.chunks.numbers, &batch.chunks.offsets);
        // Each pass that waits for memory does nothing else, so that many reads wait together.
        let length = |&chunk: &u32| self.pieces_of(chunk).len();
        let (mut bounds, mut first, mut n_tokens) = (vec![0], 0, 0);
        for &stop in &batch.text_stops {
            n_tokens += numbers[first..stop].iter().map(length).sum::<usize>();
            bounds.push(n_tokens);
            first = stop;
        }
        let [mut ids, mut starts, mut ends] = [(); 3].map(|()| vec![0; n_tokens]);
        let mut token = 0;
        for (numbers, offsets) in numbers.chunks(AHEAD).zip(offsets.chunks(AHEAD)) {
            for &chunk in numbers {
                prefetch(&self.pieces, self.pieces_of(chunk).start);
            }
            for (&chunk, offset) in numbers.iter().zip(offsets) {
                for piece in &self.pieces[self.pieces_of(chunk)] {
                    ids[token] = piece.term;
                    starts[token] = offset + piece.start;
                    ends[token] = offset + piece.end;
                    token += 1;
                }
            }
        }
        Ok(Tokens {
            bounds,
            ids,
            starts,
            ends,
        })
    }

    fn pieces_of(&self, chunk: u32) -> Range<usize> {
        let bound = |chunk: usize| self.piece_bounds[chunk] as usize;
        bound(chunk as usize)..bound(chunk as usize + 1)
    }

    /// Remembers the terms of the new words, and the pieces of the new chunks.
    fn learn(&mut self, batch: &Batch, terms: &[u32]) -> Result<(), Error> {
        let new_words = self.words.len() - self.term_of_word.len();
        check_length("the array of terms", terms.len(), new_words)?;
        let new_chunks = self.chunks.len() + 1 - self.piece_bounds.len();
        check_length("the list of cut chunks", batch.lengths.len(), new_chunks)?;
        self.term_of_word.extend(terms);
        let mut pieces =
            (batch.spans.iter().zip(&batch.words.numbers)).map(|(span, &word)| Piece {
                term: self.term_of_word[word as usize],
                start: span.start as u32,
                end: span.end as u32,
            });
        for &length in &batch.lengths {
            let own = pieces.by_ref().take(length);
            self.pieces.extend(own.filter(|piece| piece.term != GAP));
            self.piece_bounds.push(self.pieces.len() as u32);
        }
        Ok(())
    }
}

/// The chunks that the rules have split, and the edges of their tokens, as far as they are unread.
struct Unsplit<'a> {
    chunks: std::str::Split<'a, char>,
    edges: &'a [u32],
    /// The characters before the next chunk.
    origin: usize,
    /// Where each character of a chunk starts, in bytes.
    places: Vec<usize>,
}

impl<'a> Unsplit<'a> {
    fn new(chunks: &'a str, edges: &'a [u32]) -> Self {
        Self {
            chunks: chunks.split(' '),
            edges,
            origin: 0,
            places: Vec::new(),
        }
    }

    /// Visits the span and the word of each token of the next chunk.
    fn split_next(&mut self, mut visit: impl FnMut(Range<usize>, &[u8])) {
        let chunk = self.chunks.next().unwrap_or_default();
        self.places.clear();
        self.places.extend(chunk.char_indices().map(|(at, _)| at));
        self.places.push(chunk.len());
        while let [start, end, rest @ ..] = self.edges
            && let [start, end] = [start, end].map(|&at| (at as usize).wrapping_sub(self.origin))
            && start < end
            && end < self.places.len()
        {
            let word = &chunk.as_bytes()[self.places[start]..self.places[end]];
            visit(start..end, word);
            self.edges = rest;
        }
        self.origin += self.places.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scanner() -> Scanner {
        Scanner::new(Plain::default(), Level::new())
    }

    #[test]
    fn the_rules_see_each_chunk_and_word_once() {
        let mut scanner = scanner();
        assert_eq!(scanner.scan(&[b"Ab  ab!\tab!\r\nab", b""]), b"ab! \n ");
        assert_eq!(
            scanner.cut("ab! \n ", &[0, 2, 2, 3, 4, 5]),
            Ok(&b"ab ! \n "[..])
        );
        scanner.expand(&[0, 1, 2]).unwrap();
        assert_eq!(scanner.scan(&[b"ab! AB c"]), b"");
        assert_eq!(scanner.cut("", &[]), Ok(&b"c "[..]));
    }

    #[test]
    fn terms_are_copied_to_every_occurrence_with_character_offsets() {
        let mut scanner = scanner();
        scanner.scan(&["質*! a 質*!".as_bytes(), b"a"]);
        let words = scanner.cut("质*! ", &[0, 1, 1, 2, 2, 3]);
        assert_eq!(words, Ok("质 * ! a ".as_bytes()));
        let expected = Tokens {
            bounds: vec![0, 5, 6],
            ids: vec![7, 8, 9, 7, 8, 9],
            starts: vec![0, 2, 4, 6, 8, 0],
            ends: vec![1, 3, 5, 7, 9, 1],
        };
        assert_eq!(scanner.expand(&[7, GAP, 8, 9]), Ok(expected));
    }

    #[test]
    fn answers_that_do_not_fit_the_batch_are_refused() {
        let mut scanner = scanner();
        scanner.scan(&[b"a! b!"]);
        assert!(matches!(
            scanner.cut("a! b! ", &[0, 4]),
            Err(Error::Length { .. })
        ));
        assert!(matches!(scanner.expand(&[0]), Err(Error::Length { .. })));
    }
}
