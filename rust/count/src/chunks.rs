//! Tokenizing without knowing any rule.
//!
//! A *chunk* is what lies between ASCII spaces, or a line break. Most chunks of a corpus repeat,
//! so the rules, which are in Python, run once on each distinct one. [`Scanner::scan`] finds the
//! new chunks, and [`Scanner::expand`] takes their tokens and copies them to every occurrence.
//! Offsets count characters, as Python's do.

use std::ops::Range;

use doxa_base::{Error, Ragged, check_length};

use crate::interner::Interner;

/// Tokens as parallel arrays, in rows: one row a text, or one row a chunk.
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
    id: u32,
    start: u32,
    end: u32,
}

/// Remembers chunks and their tokens from one batch of texts to the next.
///
/// The tables outgrow the cache. So every pass that looks them up does nothing else, and the
/// processor can wait for many lookups at once.
#[derive(Default)]
pub struct Scanner {
    /// A bit for each ASCII mark that is cut off the end of a word.
    closers: u128,
    chunks: Interner,
    /// The tokens of each chunk, as a range of `pieces`.
    piece_ranges: Vec<Range<u32>>,
    pieces: Vec<Piece>,
    /// The last batch: the chunk and the offset of each occurrence, and where each text's stop.
    occurrences: Vec<u32>,
    offsets: Vec<u32>,
    text_stops: Vec<usize>,
}

impl Scanner {
    /// One of the ASCII `closers`, at the end of a chunk of ASCII letters, is a chunk of its own.
    pub fn new(closers: &[u8]) -> Self {
        let closers = closers
            .iter()
            .fold(0, |bits, &mark| bits | 1u128.unbounded_shl(mark.into()));
        Self {
            closers,
            ..Self::default()
        }
    }

    /// Reads a batch. Returns the chunks never seen before, each followed by a space.
    pub fn scan<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) -> String {
        let (mut unseen, mut spans) = (String::new(), Vec::new());
        self.occurrences.clear();
        self.offsets.clear();
        self.text_stops.clear();
        for text in texts {
            find_chunks(text.as_bytes(), self.closers, &mut spans);
            self.record_offsets(text, &spans);
            self.chunks
                .intern(text.as_bytes(), &spans, &mut self.occurrences, |span| {
                    unseen.push_str(&text[span]);
                    unseen.push(' ');
                });
            self.text_stops.push(self.occurrences.len());
        }
        unseen
    }

    fn record_offsets(&mut self, text: &str, spans: &[Range<usize>]) {
        let is_ascii = text.is_ascii();
        // How far the byte offset has run ahead of the character offset.
        let mut surplus = 0;
        self.offsets.extend(spans.iter().map(|span| {
            let offset = span.start - surplus;
            if !is_ascii {
                surplus += span.len() - text[span.clone()].chars().count();
            }
            offset as u32
        }));
    }

    /// Takes the tokens of the chunks that `scan` returned, and returns those of its texts.
    pub fn expand(
        &mut self,
        ids: Ragged<u32>,
        starts: &[u32],
        ends: &[u32],
    ) -> Result<Tokens, Error> {
        self.learn(ids, starts, ends)?;
        let range_of = |&chunk: &u32| self.piece_ranges[chunk as usize].clone();
        let ranges: Vec<Range<u32>> = self.occurrences.iter().map(range_of).collect();
        // For each token, its piece and the offset of its chunk.
        let mut places = Vec::with_capacity(ranges.iter().map(Range::len).sum());
        let (mut bounds, mut first) = (vec![0], 0);
        for &stop in &self.text_stops {
            for (range, &offset) in ranges[first..stop].iter().zip(&self.offsets[first..]) {
                range.clone().for_each(|piece| places.push((piece, offset)));
            }
            bounds.push(places.len());
            first = stop;
        }
        let placed = places.iter().map(|&(piece, offset)| {
            let Piece { id, start, end } = self.pieces[piece as usize];
            (id, offset.wrapping_add(start), offset.wrapping_add(end))
        });
        let (ids, starts, ends) = placed.collect();
        Ok(Tokens {
            bounds,
            ids,
            starts,
            ends,
        })
    }

    fn learn(&mut self, ids: Ragged<u32>, starts: &[u32], ends: &[u32]) -> Result<(), Error> {
        let unseen = self.chunks.len() - self.piece_ranges.len();
        check_length("the table of chunks", ids.n_rows(), unseen)?;
        check_length("the array of starts", starts.len(), ids.values().len())?;
        check_length("the array of ends", ends.len(), ids.values().len())?;
        for row in 0..unseen {
            let first = self.pieces.len() as u32;
            let piece = |at: usize| Piece {
                id: ids.values()[at],
                start: starts[at],
                end: ends[at],
            };
            self.pieces.extend(ids.span(row).map(piece));
            self.piece_ranges.push(first..self.pieces.len() as u32);
        }
        Ok(())
    }

    /// How many tokens are remembered, so that the caller can bound memory by starting afresh.
    pub fn remembered(&self) -> usize {
        self.pieces.len()
    }
}

/// Fills `spans` with the byte ranges of the chunks.
fn find_chunks(bytes: &[u8], closers: u128, spans: &mut Vec<Range<usize>>) {
    spans.clear();
    let mut start = 0;
    while let Some(&first) = bytes.get(start) {
        if !is_space(first) {
            let end = start + chunk_length(&bytes[start..]);
            if let [letters @ .., last] = &bytes[start..end]
                && closers.unbounded_shr((*last).into()) & 1 == 1
                && !letters.is_empty()
                && letters.iter().all(u8::is_ascii_alphabetic)
            {
                spans.push(start..end - 1);
                start = end - 1;
            }
            spans.push(start..end);
            start = end;
        }
        if bytes.get(start) == Some(&b'\n') {
            spans.push(start..start + 1);
        }
        start += 1;
    }
}

/// Control characters count as spaces, which leaves zero free to pad short keys.
fn is_space(byte: u8) -> bool {
    byte <= b' '
}

/// The bytes before the first space. Tests eight at a time, since a loop over single bytes
/// mispredicts its exit once a word.
#[inline]
fn chunk_length(bytes: &[u8]) -> usize {
    const ONES: u64 = u64::MAX / 255;
    let (words, tail) = bytes.as_chunks::<8>();
    for (index, &word) in words.iter().enumerate() {
        let word = u64::from_le_bytes(word);
        let spaces = word.wrapping_sub(ONES * u64::from(b' ' + 1)) & !word & (ONES << 7);
        if spaces != 0 {
            return 8 * index + spaces.trailing_zeros() as usize / 8;
        }
    }
    8 * words.len() + tail.iter().take_while(|&&byte| !is_space(byte)).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_distinct_chunk_is_reported_once() {
        let mut scanner = Scanner::default();
        let long = "seventeen-letters";
        let unseen = scanner.scan([&*format!("ab  {long}\tab\r\nabc {long}"), "", "ab"]);
        assert_eq!(unseen, format!("ab {long} \n abc "));
        assert_eq!(scanner.scan(["abc sixteen--letters"]), "sixteen--letters ");
    }

    #[test]
    fn a_closer_is_cut_off_letters_only() {
        assert_eq!(
            Scanner::new(b".").scan(["ab. u.s. . 1. ab!"]),
            "ab . u.s. 1. ab! "
        );
    }

    #[test]
    fn tokens_are_copied_to_every_occurrence_with_character_offsets() {
        let mut scanner = Scanner::default();
        assert_eq!(scanner.scan(["好! a 好!", "a"]), "好! a ");
        let ids = Ragged::new(&[0, 2, 3], &[7, 8, 9]).unwrap();
        let expected = Tokens {
            bounds: vec![0, 5, 6],
            ids: vec![7, 8, 9, 7, 8, 9],
            starts: vec![0, 1, 3, 5, 6, 0],
            ends: vec![1, 2, 4, 6, 7, 1],
        };
        assert_eq!(scanner.expand(ids, &[0, 1, 0], &[1, 2, 1]), Ok(expected));
    }

    #[test]
    fn a_table_that_misses_a_chunk_is_refused() {
        let mut scanner = Scanner::default();
        scanner.scan(["a b"]);
        let refused = scanner.expand(Ragged::new(&[0, 1], &[0]).unwrap(), &[0], &[1]);
        assert!(matches!(
            refused,
            Err(Error::Length {
                found: 1,
                expected: 2,
                ..
            })
        ));
    }
}
