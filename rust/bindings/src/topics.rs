#[pyo3::pymodule(submodule)]
pub mod topics {
    use std::num::NonZeroUsize;

    use doxa_topics::gibbs::{self, Matrix, Schedule, Start};
    use doxa_topics::{Error, mixture, windows};
    use numpy::{PyArray1, PyReadwriteArray1};
    use pyo3::prelude::*;
    use pyo3::types::{PyDict, PyList};

    use crate::arrays::{CsrInput, Input, Output, RaggedInput, bounds_array, indices_array};
    use crate::run::{Run, refusal, without_threads};

    type CountsOutput<'py> = (Output<'py, isize>, Output<'py, i32>, Output<'py, i32>);

    fn counts_output(py: Python<'_>, counts: Matrix) -> CountsOutput<'_> {
        (
            bounds_array(py, counts.bounds),
            indices_array(py, counts.columns),
            indices_array(py, counts.counts),
        )
    }

    /// `doxa.topics.gibbs.Plan`.
    #[derive(FromPyObject)]
    struct Plan<'py> {
        n_topics: usize,
        schedule: String,
        n_shards: Option<usize>,
        seed: u64,
        assignments: Input<'py, u16>,
        sweeps: u64,
        background: Option<CsrInput<'py, u32>>,
        labels: Option<RaggedInput<'py>>,
    }

    #[pyclass(module = "doxa._core.topics")]
    struct Chain(gibbs::Chain);

    #[pymethods]
    impl Chain {
        #[new]
        fn new(py: Python<'_>, counts: CsrInput<u32>, plan: Plan, run: Run) -> PyResult<Self> {
            let config = gibbs::Config {
                n_topics: plan.n_topics,
                schedule: match plan.schedule.as_str() {
                    "blocks" => Schedule::Blocks,
                    "merge" => Schedule::Merge,
                    "shared" => Schedule::Shared,
                    other => return Err(refusal(format!("there is no schedule {other:?}"))),
                },
                n_shards: plan.n_shards,
                seed: plan.seed,
            };
            let start = Start {
                assignments: plan.assignments.as_slice()?,
                sweeps: plan.sweeps,
                labels: plan.labels.as_ref().map(RaggedInput::view).transpose()?,
                background: plan.background.as_ref().map(CsrInput::view).transpose()?,
            };
            let counts = counts.view()?;
            run.kernel(py, |control| {
                gibbs::Chain::new(counts, start, config, control)
            })
            .map(Self)
        }

        fn sweep(
            &mut self,
            py: Python<'_>,
            sweeps: usize,
            alpha: Vec<f32>,
            eta: f32,
            run: Run,
        ) -> PyResult<()> {
            run.kernel(py, |control| self.0.sweep(sweeps, &alpha, eta, control))
        }

        fn adopt(&mut self, py: Python<'_>, words: Input<i32>) -> PyResult<()> {
            let words = words.as_slice()?;
            py.detach(|| self.0.adopt(words)).map_err(refusal)
        }

        fn add_changes(
            &self,
            py: Python<'_>,
            before: Input<i32>,
            mut changes: PyReadwriteArray1<i32>,
        ) -> PyResult<()> {
            let (before, changes) = (before.as_slice()?, changes.as_slice_mut()?);
            py.detach(|| self.0.add_changes(before, changes))
                .map_err(refusal)
        }

        fn histograms<'py>(
            &self,
            py: Python<'py>,
            run: Run,
        ) -> PyResult<(CountsOutput<'py>, CountsOutput<'py>)> {
            let tally = |_: &_| Ok::<_, Error>(self.0.histograms());
            let (documents, words) = run.kernel(py, tally)?;
            Ok((counts_output(py, documents), counts_output(py, words)))
        }

        fn totals<'py>(&self, py: Python<'py>) -> Output<'py, i32> {
            PyArray1::from_slice(py, self.0.totals())
        }

        fn assignments<'py>(&self, py: Python<'py>) -> Output<'py, u16> {
            PyArray1::from_vec(py, py.detach(|| self.0.assignments()))
        }

        fn document_counts<'py>(&self, py: Python<'py>) -> CountsOutput<'py> {
            counts_output(py, py.detach(|| self.0.document_counts()))
        }

        fn word_counts<'py>(&self, py: Python<'py>) -> CountsOutput<'py> {
            counts_output(py, py.detach(|| self.0.word_counts()))
        }
    }

    /// `doxa.metrics.mixture.Settling`.
    #[derive(FromPyObject)]
    struct Settling {
        variational: bool,
        tolerance: f32,
        max_rounds: usize,
    }

    #[pyfunction]
    fn fold_in<'py>(
        py: Python<'py>,
        counts: CsrInput<f32>,
        words: Input<f32>,
        alpha: Vec<f32>,
        settling: Settling,
        run: Run,
    ) -> PyResult<Output<'py, f32>> {
        let (counts, words) = (counts.view()?, words.as_slice()?);
        let settling = mixture::Settling {
            variational: settling.variational,
            tolerance: settling.tolerance,
            max_rounds: settling.max_rounds,
        };
        let fold_in = |control: &_| mixture::fold_in(counts, words, &alpha, settling, control);
        let expected = if mixture::is_brief(counts, alpha.len(), settling) {
            without_threads(py, fold_in)
        } else {
            run.kernel(py, fold_in)
        };
        Ok(PyArray1::from_vec(py, expected?))
    }

    #[pyfunction]
    fn expect<'py>(
        py: Python<'py>,
        counts: CsrInput<f32>,
        rows: Input<f32>,
        columns: Input<f32>,
        n_topics: usize,
        run: Run,
    ) -> PyResult<(Output<'py, f32>, f64)> {
        let (counts, rows, columns) = (counts.view()?, rows.as_slice()?, columns.as_slice()?);
        let expect = |control: &_| mixture::expect(counts, rows, columns, n_topics, control);
        let (expected, log_likelihood) = run.kernel(py, expect)?;
        Ok((PyArray1::from_vec(py, expected), log_likelihood))
    }

    const RECENT_WORDS: usize = 1 << 16;

    /// Each word's number, or -1, end to end. In Python this took longer than the whole count.
    #[pyfunction]
    fn number_words<'py>(
        rows: Vec<Bound<'py, PyList>>,
        numbers: Bound<'py, PyDict>,
    ) -> PyResult<Output<'py, i32>> {
        let mut found = Vec::with_capacity(rows.iter().map(|row| row.len()).sum());
        // A tokenizer's lists repeat a few objects, which an address finds faster than a hash.
        let mut recent: Vec<Option<(Bound<'py, PyAny>, i32)>> = vec![None; RECENT_WORDS];
        for row in rows {
            numbers.py().check_signals()?;
            for word in row {
                let slot = &mut recent[word.as_ptr().addr() / 16 % RECENT_WORDS];
                found.push(match slot {
                    Some((known, number)) if known.is(&word) => *number,
                    _ => {
                        let number = numbers.get_item(&word)?.map_or(Ok(-1), |n| n.extract())?;
                        slot.insert((word, number)).1
                    }
                });
            }
        }
        Ok(PyArray1::from_vec(numbers.py(), found))
    }

    #[pyfunction]
    fn count_windows<'py>(
        py: Python<'py>,
        documents: RaggedInput,
        topics: RaggedInput,
        n_words: usize,
        window: NonZeroUsize,
        like_gensim: bool,
        run: Run,
    ) -> PyResult<Output<'py, u64>> {
        let (documents, topics) = (documents.view()?, topics.view()?);
        let config = windows::Config {
            window,
            like_gensim,
        };
        let count = |control: &_| windows::count(documents, topics, n_words, config, control);
        Ok(PyArray1::from_vec(py, run.kernel(py, count)?))
    }
}
