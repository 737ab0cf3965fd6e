//! Finds listed phrases in token arrays: leftmost first, longest there, never overlapping.
//!
//! Phrases are matched by spelling, in a trie of bytes, and must start and end where tokens do.
//! So a Chinese phrase is found however it was segmented. Each term brings its own spelling:
//! one that ends in a space cannot run into the next, and an empty one is stepped over.

use doxa_base::{Error, Ragged, check_indices};
use hashbrown::HashMap;

const ROOT: u32 = 0;

#[derive(Clone, Copy, Default)]
struct Node {
    phrase: Option<u32>,
    has_children: bool,
}

pub struct Trie {
    nodes: Vec<Node>,
    edges: HashMap<(u32, u8), u32>,
}

/// Match `i` is of `phrases[i]`, and covers the token positions `firsts[i]..stops[i]`.
#[derive(Debug, Default, PartialEq)]
pub struct Matches {
    pub firsts: Vec<usize>,
    pub stops: Vec<usize>,
    pub phrases: Vec<u32>,
}

impl Trie {
    /// Of two phrases with one spelling, the later counts.
    pub fn new<'a>(phrases: impl IntoIterator<Item = &'a str>) -> Self {
        let (mut nodes, mut edges) = (vec![Node::default()], HashMap::new());
        for (phrase, spelling) in (0..).zip(phrases) {
            let mut node = ROOT;
            for byte in spelling.bytes() {
                nodes[node as usize].has_children = true;
                node = *edges.entry((node, byte)).or_insert_with(|| {
                    nodes.push(Node::default());
                    nodes.len() as u32 - 1
                });
            }
            nodes[node as usize].phrase = Some(phrase);
        }
        Self { nodes, edges }
    }

    fn walk(&self, node: u32, spelling: &str) -> Option<u32> {
        spelling
            .bytes()
            .try_fold(node, |node, byte| self.edges.get(&(node, byte)).copied())
    }

    /// No match crosses the end of a row. `spellings` is indexed by term.
    pub fn find(&self, rows: Ragged<u32>, spellings: &[&str]) -> Result<Matches, Error> {
        check_indices("term", rows.values(), spellings.len())?;
        // Most terms start no phrase, and this table says so in one read.
        let opening = |spelling: &&str| self.walk(ROOT, spelling).unwrap_or(ROOT);
        let openings: Vec<u32> = spellings.iter().map(opening).collect();
        let mut matches = Matches::default();
        for row in 0..rows.n_rows() {
            let span = rows.span(row);
            let mut first = span.start;
            while first < span.end {
                let node = openings[rows.values()[first] as usize];
                let following = &rows.values()[first + 1..span.end];
                if node != ROOT
                    && let Some((phrase, more)) = self.longest(node, following, spellings)
                {
                    matches.firsts.push(first);
                    first += more;
                    matches.stops.push(first + 1);
                    matches.phrases.push(phrase);
                }
                first += 1;
            }
        }
        Ok(matches)
    }

    /// The longest phrase that goes on from `node`, and how many of the following terms it takes.
    fn longest(
        &self,
        mut node: u32,
        following: &[u32],
        spellings: &[&str],
    ) -> Option<(u32, usize)> {
        let mut best = self.nodes[node as usize].phrase.map(|phrase| (phrase, 0));
        for (taken, &term) in (1..).zip(following) {
            if !self.nodes[node as usize].has_children {
                break;
            }
            let Some(next) = self.walk(node, spellings[term as usize]) else {
                break;
            };
            if next != node
                && let Some(phrase) = self.nodes[next as usize].phrase
            {
                best = Some((phrase, taken));
            }
            node = next;
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn find(
        phrases: &[&str],
        spellings: &[&str],
        bounds: &[usize],
        terms: &[u32],
    ) -> Vec<(usize, usize, u32)> {
        let rows = Ragged::new(bounds, terms).unwrap();
        let found = Trie::new(phrases.iter().copied())
            .find(rows, spellings)
            .unwrap();
        (0..found.phrases.len())
            .map(|i| (found.firsts[i], found.stops[i], found.phrases[i]))
            .collect()
    }

    #[test]
    fn the_longest_phrase_wins_within_a_row() {
        let found = find(
            &["a ", "a b ", "b "],
            &["a ", "b "],
            &[0, 3, 4],
            &[0, 1, 0, 1],
        );
        assert_eq!(found, [(0, 2, 1), (2, 3, 0), (3, 4, 2)]);
    }

    #[test]
    fn segmentation_does_not_matter_but_token_edges_do() {
        let spellings = ["连", "不上", "连不", "上", "上网"];
        let found = find(&["连不上"], &spellings, &[0, 6], &[0, 1, 2, 3, 2, 4]);
        assert_eq!(found, [(0, 2, 0), (2, 4, 0)]);
    }

    #[test]
    fn empty_spellings_are_stepped_over_but_never_at_an_edge() {
        let found = find(
            &["a b ", "a b c "],
            &["a ", "b ", ""],
            &[0, 5],
            &[2, 0, 2, 1, 2],
        );
        assert_eq!(found, [(1, 4, 0)]);
    }
}
