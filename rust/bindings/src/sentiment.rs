//! The sentiment rules, and counts of words that stand near each other.

#[pyo3::pymodule(submodule)]
pub mod sentiment {
    use bytemuck::cast_slice;
    use doxa_base::Ragged;
    use doxa_count::cooccurrence;
    use doxa_count::valence::{self, Hit, Kind, Role, Texts, Trees, weighing};
    use numpy::{Element, IntoPyArray};
    use pyo3::prelude::*;
    use pyo3::pybacked::PyBackedStr;

    use crate::arrays::{Input, Output, RaggedInput, bounds_array, indices, indices_array};
    use crate::run::{Run, refusal};

    /// A score, and the fields of `doxa.sentiment.cues.Cue`.
    type Entry = (f64, usize, bool, f64);
    /// A term, its `doxa.text.terms.Kind`, and what it is a variant of.
    type Term = (PyBackedStr, u8, Option<Entry>);

    fn entry((score, role, trailing, amount): Entry) -> valence::Entry {
        valence::Entry {
            score,
            role: Role::ALL.get(role).copied().unwrap_or_default(),
            trailing,
            amount,
        }
    }

    fn term(text: &str, kind: u8, variant: Option<Entry>) -> valence::Term<'_> {
        let kind = match kind {
            0 | 1 => Kind::Word,
            2 => Kind::Emoji,
            3 if text.starts_with('-') => Kind::Ending,
            _ => Kind::Other,
        };
        let variant = variant.map(entry);
        valence::Term {
            text,
            kind,
            variant,
        }
    }

    /// Declares a tuple with named fields, as Python passes it, and its copy for the kernel.
    macro_rules! named_tuple {
        ($name:ident { $($($field:ident),*: $kind:ty;)* }) => {
            #[derive(FromPyObject)]
            struct $name { $($($field: $kind,)*)* }

            impl From<$name> for valence::$name {
                fn from(given: $name) -> Self {
                    Self { $($($field: given.$field,)*)* }
                }
            }
        };
    }
    named_tuple!(Grammar {
        stop_words, barriers, conjunctions, impossible: Vec<String>;
        boundaries: Vec<(String, u8)>;
    });
    named_tuple!(Settings {
        shift, contrast, negative_weight, negated_praise, negated_blame, concession, wish, excess,
        faint, most_intensity: f64;
    });

    /// The fields of `doxa.sentiment.rules.Hits`.
    type Hits<'py> = (
        Output<'py, isize>,
        Output<'py, isize>,
        Output<'py, f64>,
        Output<'py, f64>,
        Output<'py, u16>,
        Output<'py, u8>,
        Output<'py, bool>,
    );

    fn column<'py, T: Element>(
        py: Python<'py>,
        hits: &[Hit],
        field: fn(&Hit) -> T,
    ) -> Output<'py, T> {
        hits.iter().map(field).collect::<Vec<T>>().into_pyarray(py)
    }

    #[pyclass(frozen, module = "doxa._core.sentiment")]
    struct Rulebook(valence::Rulebook, valence::Settings);

    #[pymethods]
    impl Rulebook {
        #[new]
        fn new(entries: Vec<(String, Entry)>, grammar: Grammar, settings: Settings) -> Self {
            let entries: Vec<_> =
                (entries.into_iter().map(|(name, row)| (name, entry(row)))).collect();
            Self(
                valence::Rulebook::new(&entries, &grammar.into()),
                settings.into(),
            )
        }

        fn read<'py>(
            &self,
            py: Python<'py>,
            rows: RaggedInput<'py>,
            terms: (Vec<PyBackedStr>, Input<'py, u8>, Vec<Option<Entry>>),
            breaks: Input<'py, isize>,
            trees: Option<(Input<'py, u16>, Input<'py, i32>)>,
        ) -> PyResult<(Hits<'py>, Output<'py, bool>)> {
            let trees = match &trees {
                Some((covers, nouns)) => Some(Trees {
                    covers: covers.as_slice()?,
                    nouns: indices(nouns)?,
                }),
                None => None,
            };
            let (words, kinds, variants) = &terms;
            let terms = words.iter().zip(kinds.as_slice()?).zip(variants);
            let terms = terms.map(|((text, &kind), &variant)| term(text, kind, variant));
            let texts = Texts {
                rows: rows.view()?,
                terms: &terms.collect::<Vec<_>>(),
                breaks: cast_slice(breaks.as_slice()?),
                trees,
            };
            let reading = py.detach(|| self.0.read(texts, &self.1)).map_err(refusal)?;
            let hits = &reading.hits;
            let columns = (
                column(py, hits, |hit| hit.first as isize),
                column(py, hits, |hit| hit.stop as isize),
                column(py, hits, |hit| hit.entry.score),
                column(py, hits, |hit| hit.value),
                column(py, hits, |hit| hit.rules),
                column(py, hits, |hit| hit.entry.role as u8),
                column(py, hits, |hit| hit.entry.trailing),
            );
            Ok((columns, reading.negated.into_pyarray(py)))
        }

        /// The contributions of one short text, which is given token by token.
        fn values(&self, tokens: Vec<Term>) -> PyResult<Vec<f64>> {
            let (bounds, ids) = ([0, tokens.len()], Vec::from_iter(0..tokens.len() as u32));
            let terms = (tokens.iter()).map(|(text, kind, variant)| term(text, *kind, *variant));
            let texts = Texts {
                rows: Ragged::new(&bounds, &ids).map_err(refusal)?,
                terms: &terms.collect::<Vec<_>>(),
                breaks: &[],
                trees: None,
            };
            let hits = self.0.read(texts, &self.1).map_err(refusal)?.hits;
            Ok(hits
                .iter()
                .map(|hit| hit.value)
                .filter(|&value| value != 0.0)
                .collect())
        }
    }

    #[pyfunction]
    fn votes<'py>(
        py: Python<'py>,
        terms: RaggedInput<'py>,
        n_terms: usize,
        values: Input<'py, f64>,
        damping: f64,
    ) -> PyResult<Output<'py, f64>> {
        let (terms, values) = (terms.view()?, values.as_slice()?);
        let votes = py.detach(|| weighing::votes(terms, n_terms, values, damping));
        Ok(votes.map_err(refusal)?.into_pyarray(py))
    }

    #[pyfunction]
    fn share_out<'py>(
        py: Python<'py>,
        words: RaggedInput<'py>,
        pairs: Input<'py, i32>,
        weights: Input<'py, f64>,
    ) -> PyResult<Output<'py, f64>> {
        let (words, pairs, weights) = (words.view()?, indices(&pairs)?, weights.as_slice()?);
        let shares = py.detach(|| weighing::share_out(words, pairs, weights));
        Ok(shares.map_err(refusal)?.into_pyarray(py))
    }

    #[pyfunction]
    fn count_pairs<'py>(
        py: Python<'py>,
        rows: RaggedInput<'py>,
        flipped: Input<'py, bool>,
        n_words: usize,
        weights: Vec<u8>,
        run: Run,
    ) -> PyResult<(Output<'py, isize>, Output<'py, i32>, Output<'py, f64>)> {
        let (rows, flipped) = (rows.view()?, flipped.as_slice()?);
        let pairs = run.kernel(py, |control| {
            cooccurrence::count_pairs(rows, flipped, n_words, &weights, control)
        })?;
        Ok((
            bounds_array(py, pairs.bounds),
            indices_array(py, pairs.columns),
            pairs.counts.into_pyarray(py),
        ))
    }
}
