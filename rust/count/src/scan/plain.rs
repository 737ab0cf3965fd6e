//! The chunks that are so plain that a table can split them, such as `("well-made",`.

use std::ops::Range;

/// A plain chunk is any number of openers, one word, and at most one ending. A word is ASCII
/// letters and digits, with single joiners inside. Each other character is a token of its own.
#[derive(Default)]
pub struct Plain {
    openers: u128,
    joiners: u128,
    /// The shorter ones are padded with zeros.
    endings: Vec<[u8; 2]>,
}

impl Plain {
    /// Endings are separated by spaces. Only those of one or two ASCII characters count.
    pub fn new(openers: &str, joiners: &str, endings: &str) -> Self {
        let set = |marks: &str| marks.bytes().fold(0, |set, mark| set | bit(mark));
        let endings = endings.split(' ').filter(|ending| ending.is_ascii());
        Self {
            openers: set(openers),
            joiners: set(joiners),
            endings: endings
                .filter_map(|ending| padded(ending.as_bytes()))
                .collect(),
        }
    }

    /// Where the word of a chunk is, if the chunk is plain.
    pub fn word(&self, chunk: &[u8]) -> Option<Range<usize>> {
        let start = (chunk.iter()).position(|&byte| self.openers & bit(byte) == 0)?;
        let mut end = start;
        loop {
            let letters = chunk[end..].iter();
            match letters
                .take_while(|byte| byte.is_ascii_alphanumeric())
                .count()
            {
                0 => return None,
                length => end += length,
            }
            match chunk.get(end) {
                None => return Some(start..end),
                Some(&byte) if self.joiners & bit(byte) != 0 => end += 1,
                Some(_) => break,
            }
        }
        (self.endings.contains(&padded(&chunk[end..])?)).then_some(start..end)
    }
}

/// A byte's place in a set of ASCII characters.
fn bit(byte: u8) -> u128 {
    1u128.unbounded_shl(byte.into())
}

fn padded(ending: &[u8]) -> Option<[u8; 2]> {
    match *ending {
        [mark] => Some([mark, 0]),
        [first, second] => Some([first, second]),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_the_table_lists_is_plain() {
        let plain = Plain::new("(", "-", ", ).");
        assert_eq!(plain.word(b"(a-B2)."), Some(1..5));
        for chunk in ["(", "a-", "-a", "a--b", "a)", "a,b", "é"] {
            assert_eq!(plain.word(chunk.as_bytes()), None, "{chunk}");
        }
    }
}
