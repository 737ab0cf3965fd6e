//! Where sentences and clauses start. Closing punctuation belongs to what it closes.
//!
//! Each term has *marks*, the bits of `doxa.text.clauses.Mark`.

use doxa_base::{Error, Ragged, check_indices};

pub const STARTS_CLAUSE: u8 = 1;
pub const STARTS_SENTENCE: u8 = 1 << 1;

const ENDS_CLAUSE: u8 = 1;
const ENDS_SENTENCE: u8 = 1 << 1;
const OPENS_CLAUSE: u8 = 1 << 2;
const ABBREVIATION: u8 = 1 << 3;
const FULL_STOP: u8 = 1 << 4;

/// What each token starts, and then a sentence start that follows the last token.
/// `marks` is indexed by term. Whatever starts a sentence also starts a clause.
pub fn starts(rows: Ragged<u32>, marks: &[u8]) -> Result<Vec<u8>, Error> {
    check_indices("term", rows.values(), marks.len())?;
    let mut starts = Vec::with_capacity(rows.values().len() + 1);
    for row in rows.rows() {
        let (mut previous, mut ended) = (0, 0);
        starts.extend(row.iter().map(|&term| {
            let own = marks[term as usize];
            // A run such as "?!" ends a sentence once.
            let after = ended & !own;
            let is_abbreviated = (previous & ABBREVIATION != 0) & (own & FULL_STOP != 0);
            (previous, ended) = (own, own * u8::from(!is_abbreviated));
            let starts_clause = after & (ENDS_CLAUSE | ENDS_SENTENCE) | own & OPENS_CLAUSE != 0;
            (u8::from(starts_clause) * STARTS_CLAUSE)
                | (u8::from(after & ENDS_SENTENCE != 0) * STARTS_SENTENCE)
        }));
    }
    starts.push(0);
    for &position in rows.bounds() {
        starts[position] = STARTS_CLAUSE | STARTS_SENTENCE;
    }
    Ok(starts)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_abbreviation_shields_only_a_full_stop_in_its_own_text() {
        let marks = [0, ABBREVIATION, FULL_STOP | ENDS_SENTENCE, OPENS_CLAUSE];
        // "Dr. a but a.. Dr" and ". a"
        let rows = Ragged::new(&[0, 8, 10], &[1, 2, 0, 3, 0, 2, 2, 1, 2, 0]).unwrap();
        assert_eq!(
            starts(rows, &marks),
            Ok(vec![3, 0, 0, 1, 0, 0, 0, 3, 3, 3, 3])
        );
    }
}
