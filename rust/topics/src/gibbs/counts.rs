//! Tokens by topic for a set of documents or of words, in the form that a sampler needs.

use super::lists::{Entries, Lists};
use crate::Error;
use crate::lanes::{Table, padded};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// A count for every topic, for the dense and labeled samplers.
    Rows,
    /// Only the topics that occur, for the sparse sampler.
    Lists,
}

pub(super) enum Counts {
    Rows { cells: Table<i32>, width: usize },
    Lists(Lists),
}

impl Counts {
    /// Zeros, with room for as many tokens as `sizes` gives each item.
    pub fn new(form: Form, sizes: &[usize], n_topics: usize) -> Result<Self, Error> {
        let width = padded(n_topics);
        Ok(match form {
            Form::Rows => Self::Rows {
                cells: Table::new("the topics' counts", sizes.len(), width)?,
                width,
            },
            Form::Lists => Self::Lists(Lists::new(sizes, n_topics)?),
        })
    }

    /// A copy, made in the memory of an earlier one if that is given.
    pub fn copy(&self, earlier: Option<Self>) -> Result<Self, Error> {
        Ok(match self {
            &Self::Rows { ref cells, width } => {
                let mut copy = match earlier {
                    Some(Self::Rows { cells, .. }) => cells,
                    _ => Table::new("a copy of the topics", self.len(), width)?,
                };
                copy.copy_from_slice(cells);
                Self::Rows { cells: copy, width }
            }
            Self::Lists(lists) => Self::Lists(lists.clone()),
        })
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Rows { cells, width } => cells.len() / width,
            Self::Lists(lists) => lists.len(),
        }
    }

    #[inline]
    pub fn add(&mut self, item: u32, topic: u16, change: i32) {
        match self {
            Self::Rows { cells, width } => {
                cells[item as usize * *width + usize::from(topic)] += change;
            }
            Self::Lists(lists) => lists.add(item as usize, topic, change),
        }
    }

    /// Takes all its counts from a table with a row of `n_topics` for each item.
    pub fn load(&mut self, table: &[i32], n_topics: usize) -> Result<(), Error> {
        let rows = table.chunks_exact(n_topics);
        match self {
            Self::Rows { cells, width } => {
                for (own, row) in cells.chunks_exact_mut(*width).zip(rows) {
                    own[..n_topics].copy_from_slice(row);
                }
            }
            Self::Lists(lists) => {
                let size = |row: &[i32]| row.iter().map(|&count| count.max(0) as usize).sum();
                *lists = Lists::new(&Vec::from_iter(rows.clone().map(size)), n_topics)?;
                let mut entries = Entries::new(n_topics);
                for (item, row) in rows.enumerate() {
                    let mut list = entries.writer();
                    nonzero(row, |topic, count| {
                        list.keep_nonzero(topic as u16, count.cast_signed())
                    });
                    lists.replace(item, list);
                }
            }
        }
        Ok(())
    }

    /// Adds an item's counts to a row with a place for every topic.
    pub fn add_to(&self, item: usize, row: &mut [i32]) {
        match self {
            Self::Rows { cells, width } => {
                let counts = row.iter_mut().zip(&cells[item * width..]);
                counts.for_each(|(sum, count)| *sum += count);
            }
            Self::Lists(_) => self.visit(item, |topic, count| row[topic] += count.cast_signed()),
        }
    }

    /// Makes the layout depend on the counts alone, and not on the changes that led to them.
    pub fn tidy(&mut self) {
        if let Self::Lists(lists) = self {
            lists.tidy();
        }
    }

    /// Visits each topic in which the item has tokens, and their number.
    pub fn visit(&self, item: usize, mut visit: impl FnMut(usize, u32)) {
        match self {
            Self::Rows { cells, width } => nonzero(&cells[item * width..][..*width], visit),
            Self::Lists(lists) => {
                let present = lists.entries(item).filter(|&(_, count)| count > 0);
                present.for_each(|(topic, count)| visit(topic.into(), count.cast_unsigned()));
            }
        }
    }
}

/// Visits the topics that have a count in a row, without a branch for each of the rest.
fn nonzero(row: &[i32], mut visit: impl FnMut(usize, u32)) {
    for (part, counts) in row.chunks(u64::BITS as usize).enumerate() {
        let mark = |present, (at, &count)| present | u64::from(count != 0) << at;
        let mut present = counts.iter().enumerate().fold(0, mark);
        while present != 0 {
            let at = present.trailing_zeros() as usize;
            visit(part * u64::BITS as usize + at, counts[at].cast_unsigned());
            present &= present - 1;
        }
    }
}
