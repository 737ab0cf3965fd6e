//! Applies tables of opinion words and valence shifters to token arrays (Taboada et al. 2011).
//!
//! The words, their roles and every constant come from Python. Three passes follow each other:
//! `matching` finds the entries, `scopes` marks what each cue governs, and `shifts` changes the
//! scores. Each costs O(tokens), and no rule looks beyond its own text.

mod layout;
mod matching;
mod scopes;
mod shifts;
pub mod weighing;

use doxa_base::{Error, Ragged, check_length};
use hashbrown::HashMap;

pub use layout::{Grammar, Kind};
pub use scopes::Trees;
pub use shifts::Settings;

use crate::phrases::Trie;
use layout::{Layout, Traits};

/// What a cue does.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Role {
    #[default]
    None,
    Inert,
    Negator,
    Intensifier,
    Excess,
    Contrast,
    Concession,
    Hypothetical,
    Wish,
    Utmost,
}

impl Role {
    /// In the order of `doxa.sentiment.cues.Role`.
    pub const ALL: [Self; 10] = [
        Self::None,
        Self::Inert,
        Self::Negator,
        Self::Intensifier,
        Self::Excess,
        Self::Contrast,
        Self::Concession,
        Self::Hypothetical,
        Self::Wish,
        Self::Utmost,
    ];

    fn is_degree(self) -> bool {
        matches!(self, Self::Intensifier | Self::Excess)
    }
}

/// An opinion, a cue, or either by context.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Entry {
    pub score: f64,
    pub role: Role,
    /// Whether it acts on the words before it.
    pub trailing: bool,
    /// For a degree word, the share it adds. For other cues, the content words they can reach.
    pub amount: f64,
}

/// A distinct token.
#[derive(Clone, Copy)]
pub struct Term<'a> {
    pub text: &'a str,
    pub kind: Kind,
    /// What it stands for where no listed entry covers it, as "goooood" does for "good".
    pub variant: Option<Entry>,
}

/// An entry found at the tokens `first..stop`. It is an opinion unless its score is zero.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub first: usize,
    pub stop: usize,
    pub entry: Entry,
    /// The score after the rules.
    pub value: f64,
    /// The rules that changed it, as the bits of `doxa.sentiment.evidence.Rule`.
    pub rules: u16,
}

/// The hits in the order of their ends, and which tokens are negated content words.
pub struct Reading {
    pub hits: Vec<Hit>,
    pub negated: Vec<bool>,
}

/// Some texts. `breaks` are further tokens that start a clause.
#[derive(Clone, Copy)]
pub struct Texts<'a> {
    pub rows: Ragged<'a, u32>,
    pub terms: &'a [Term<'a>],
    pub breaks: &'a [usize],
    pub trees: Option<Trees<'a>>,
}

/// One table of opinions and cues, so that the longest entry wins whatever its kind.
pub struct Rulebook {
    trie: Trie,
    entries: Vec<Entry>,
    traits: HashMap<String, Traits>,
}

impl Rulebook {
    pub fn new(entries: &[(String, Entry)], grammar: &Grammar) -> Self {
        let spell = |(name, _): &(String, Entry)| {
            let mut spelled = String::new();
            (name.split(' ')).for_each(|word| matching::spell(word, &mut spelled));
            spelled
        };
        let spellings: Vec<String> = entries.iter().map(spell).collect();
        Self {
            trie: Trie::new(spellings.iter().map(String::as_str)),
            entries: entries.iter().map(|(_, entry)| *entry).collect(),
            traits: grammar.traits(),
        }
    }

    pub fn read(&self, texts: Texts<'_>, settings: &Settings) -> Result<Reading, Error> {
        let n_tokens = texts.rows.values().len();
        if let Some(trees) = texts.trees {
            check_length("the array of scopes", trees.covers.len(), n_tokens)?;
            check_length("the array of nouns", trees.nouns.len(), n_tokens)?;
        }
        let mut layout = Layout::new(texts, &self.traits)?;
        let mut hits = self.find(texts, &layout)?;
        layout.mark_content(&hits);
        let covers = scopes::cover(&hits, &layout, texts);
        shifts::apply(&mut hits, &layout, &covers, texts.trees, settings);
        let negated = (covers.iter().enumerate())
            .map(|(at, cover)| (cover & shifts::NEGATED != 0) & layout.is_content_word(at));
        Ok(Reading {
            hits,
            negated: negated.collect(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SETTINGS: Settings = Settings {
        shift: 0.0,
        contrast: 2.0,
        negative_weight: 1.0,
        negated_praise: -1.0,
        negated_blame: -0.5,
        concession: 0.5,
        wish: -0.5,
        excess: -1.5,
        faint: 1.0,
        most_intensity: 3.0,
    };

    /// The values of the opinions in some texts, which are cut at spaces.
    fn values(texts: &[&str]) -> Vec<f64> {
        let entry = |name: &str, score, role, amount| {
            let trailing = name == "않다";
            let entry = Entry {
                score,
                role,
                trailing,
                amount,
            };
            (name.to_owned(), entry)
        };
        let entries = [
            entry("good", 2.0, Role::None, 0.0),
            entry("works well", 3.0, Role::None, 0.0),
            entry("very", 0.0, Role::Intensifier, 1.0),
            entry("not", 0.0, Role::Negator, 2.0),
            entry("않다", 0.0, Role::Negator, 2.0),
            entry("but", 0.0, Role::Contrast, 0.0),
        ];
        let grammar = Grammar {
            boundaries: vec![(",".into(), 1)],
            ..Grammar::default()
        };
        let (mut terms, mut bounds) = (Vec::new(), vec![0]);
        for text in texts {
            terms.extend(text.split(' ').map(|text| Term {
                text,
                kind: Kind::Word,
                variant: None,
            }));
            bounds.push(terms.len());
        }
        let ids: Vec<u32> = (0..terms.len() as u32).collect();
        let texts = Texts {
            rows: Ragged::new(&bounds, &ids).unwrap(),
            terms: &terms,
            breaks: &[],
            trees: None,
        };
        let reading = Rulebook::new(&entries, &grammar).read(texts, &SETTINGS);
        let opinions = reading.unwrap().hits.into_iter();
        opinions
            .filter(|hit| hit.entry.score != 0.0)
            .map(|hit| hit.value)
            .collect()
    }

    #[test]
    fn rules_compound() {
        assert_eq!(values(&["not very good , but good"]), [-4.0, 4.0]);
    }

    #[test]
    fn a_degree_word_may_interrupt_a_phrase() {
        assert_eq!(values(&["it works very well"]), [6.0]);
    }

    #[test]
    fn a_negator_reaches_a_few_words() {
        assert_eq!(values(&["not a good", "not a b good"]), [-2.0, 2.0]);
    }

    #[test]
    fn no_cue_reaches_into_another_text() {
        let texts = ["not", "good", "않다 very", "good but", "good"];
        assert_eq!(values(&texts), [2.0; 3]);
    }
}
