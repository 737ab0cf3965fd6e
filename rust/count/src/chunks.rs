//! Tokenizing without knowing any rule.
//!
//! A *chunk* is what lies between ASCII spaces, or a line break. Most chunks of a corpus repeat,
//! so the rules, which are in Python, run once on each distinct one. [`Scanner::scan`] finds the
//! new chunks, and [`Scanner::expand`] takes their tokens and copies them to every occurrence.
//! Offsets count characters, as Python's do.

use doxa_base::{Error, Ragged, check_length};
use hashbrown::HashMap;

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

/// A chunk within its text.
struct Occurrence {
    chunk: u32,
    start: u32,
}

/// Remembers chunks and their tokens from one batch of texts to the next.
#[derive(Default)]
pub struct Scanner {
    chunks: Interner,
    /// Chunk `i` has the tokens `pieces[piece_spans[i].0..piece_spans[i].1]`.
    piece_spans: Vec<(u32, u32)>,
    pieces: Vec<Piece>,
    occurrences: Vec<Occurrence>,
    text_ends: Vec<usize>,
}

impl Scanner {
    /// Reads a batch. Returns the chunks never seen before, each followed by a space.
    pub fn scan<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) -> String {
        let mut unseen = String::new();
        self.occurrences.clear();
        self.text_ends.clear();
        for text in texts {
            self.scan_text(text, &mut unseen);
            self.text_ends.push(self.occurrences.len());
        }
        unseen
    }

    fn scan_text(&mut self, text: &str, unseen: &mut String) {
        let (bytes, is_ascii) = (text.as_bytes(), text.is_ascii());
        // `surplus` is how far the byte offset has run ahead of the character offset.
        let (mut start, mut surplus) = (0, 0);
        while let Some(&first) = bytes.get(start) {
            if is_space(first) && first != b'\n' {
                start += 1;
                continue;
            }
            let length = chunk_length(&bytes[start..]).max(1);
            let known = self.chunks.len();
            let chunk = self.chunks.intern(&bytes[start..], length);
            if chunk == known {
                unseen.push_str(&text[start..start + length]);
                unseen.push(' ');
            }
            self.occurrences.push(Occurrence {
                chunk,
                start: (start - surplus) as u32,
            });
            if !is_ascii {
                surplus += length - text[start..start + length].chars().count();
            }
            start += length;
        }
    }

    /// Takes the tokens of the chunks that `scan` returned, and returns those of its texts.
    pub fn expand(
        &mut self,
        ids: Ragged<u32>,
        starts: &[u32],
        ends: &[u32],
    ) -> Result<Tokens, Error> {
        self.learn(ids, starts, ends)?;
        let mut tokens = Tokens {
            bounds: vec![0],
            ..Tokens::default()
        };
        let mut first = 0;
        for &last in &self.text_ends {
            for occurrence in &self.occurrences[first..last] {
                let (from, to) = self.piece_spans[occurrence.chunk as usize];
                for piece in &self.pieces[from as usize..to as usize] {
                    tokens.ids.push(piece.id);
                    tokens
                        .starts
                        .push(occurrence.start.wrapping_add(piece.start));
                    tokens.ends.push(occurrence.start.wrapping_add(piece.end));
                }
            }
            tokens.bounds.push(tokens.ids.len());
            first = last;
        }
        Ok(tokens)
    }

    fn learn(&mut self, ids: Ragged<u32>, starts: &[u32], ends: &[u32]) -> Result<(), Error> {
        let unseen = self.chunks.len() as usize - self.piece_spans.len();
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
            self.piece_spans.push((first, self.pieces.len() as u32));
        }
        Ok(())
    }

    /// How many tokens are remembered, so that the caller can bound memory by starting afresh.
    pub fn remembered(&self) -> usize {
        self.pieces.len()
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

/// Numbers chunks in order of arrival. Short ones are their own key, so that finding one
/// compares two integers and follows no pointer.
#[derive(Default)]
struct Interner {
    short: HashMap<(u64, u64), u32>,
    long: HashMap<Vec<u8>, u32>,
}

impl Interner {
    fn len(&self) -> u32 {
        (self.short.len() + self.long.len()) as u32
    }

    /// The number of the chunk `rest[..length]`.
    #[inline]
    fn intern(&mut self, rest: &[u8], length: usize) -> u32 {
        let next = self.len();
        if length > 16 {
            return *self.long.entry_ref(&rest[..length]).or_insert(next);
        }
        let window = rest.first_chunk::<16>().copied().unwrap_or_else(|| {
            let mut padded = [0; 16];
            padded[..rest.len()].copy_from_slice(rest);
            padded
        });
        let key = u128::from_le_bytes(window) & (u128::MAX >> (128 - 8 * length));
        *self
            .short
            .entry((key as u64, (key >> 64) as u64))
            .or_insert(next)
    }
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
