//! Partition and merge across machines, where a chain holds one shard (Newman et al. 2009).
//!
//! The tables here have a row of `n_topics` counts for each word, with no padding.

use doxa_base::check_length;

use super::Chain;
use crate::Error;

impl Chain {
    /// Goes on from the counts of all shards, which must include this chain's own tokens.
    pub fn adopt(&mut self, words: &[i32]) -> Result<(), Error> {
        self.check_table(words)?;
        let n_topics = self.config.n_topics;
        let mut totals = vec![0_i64; n_topics];
        for row in words.chunks_exact(n_topics) {
            for (total, &count) in totals.iter_mut().zip(row) {
                *total += i64::from(count);
            }
        }
        for (own, total) in self.totals.iter_mut().zip(totals) {
            *own = i32::try_from(total).map_err(|_| Error::TopicTokens(total))?;
        }
        let mut rest = words;
        for range in &mut self.ranges {
            let own = rest.split_off(..range.len() * n_topics);
            range.load(own.expect("the table covers every range"), n_topics)?;
        }
        Ok(())
    }

    /// Adds to `changes` how this chain's counts differ from `before`.
    pub fn add_changes(&self, before: &[i32], changes: &mut [i32]) -> Result<(), Error> {
        self.check_table(before)?;
        self.check_table(changes)?;
        let n_topics = self.config.n_topics;
        let rows = changes
            .chunks_exact_mut(n_topics)
            .zip(before.chunks_exact(n_topics));
        for ((changes, before), (range, word)) in rows.zip(self.words()) {
            changes
                .iter_mut()
                .zip(before)
                .for_each(|(change, before)| *change -= before);
            range.add_to(word, changes);
        }
        Ok(())
    }

    fn check_table(&self, table: &[i32]) -> Result<(), Error> {
        let cells = self.n_words() * self.config.n_topics;
        Ok(check_length("a table of word counts", table.len(), cells)?)
    }
}
