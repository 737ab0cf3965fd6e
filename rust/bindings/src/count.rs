//! Tokenizing, clauses, phrase matching and n-gram counting.

#[pyo3::pymodule(submodule)]
pub mod count {
    use doxa_base::Control;
    use doxa_count::{clauses, ngrams, phrases, scan};
    use numpy::IntoPyArray;
    use pyo3::prelude::*;
    use pyo3::pybacked::PyBackedStr;
    use pyo3::types::PyBytes;

    use crate::arrays::{Input, Output, RaggedInput, bounds_array, indices, indices_array};
    use crate::run::{Run, refusal, simd_level, without_threads};

    /// These are counted in the time that it takes to start threads.
    const FEW_TOKENS: usize = 20_000;

    type Bounds<'py> = Output<'py, isize>;
    type Indices<'py> = Output<'py, i32>;

    #[pyclass(module = "doxa._core.count")]
    struct Scanner(scan::Scanner);

    #[pymethods]
    impl Scanner {
        #[new]
        fn new(openers: &str, joiners: &str, endings: &str) -> PyResult<Self> {
            let plain = scan::Plain::new(openers, joiners, endings);
            Ok(Self(scan::Scanner::new(plain, simd_level()?)))
        }

        /// Texts come as UTF-8: borrowing a `str` would leave a copy cached inside it for good.
        fn scan(&mut self, py: Python<'_>, texts: Vec<Bound<'_, PyBytes>>) -> PyResult<String> {
            let texts = Vec::from_iter(texts.iter().map(|text| text.as_bytes()));
            String::from_utf8(py.detach(|| self.0.scan(&texts))).map_err(refusal)
        }

        fn cut(&mut self, py: Python<'_>, unsplit: &str, edges: Input<'_, i32>) -> PyResult<&str> {
            let edges = indices(&edges)?;
            let words = py.detach(|| self.0.cut(unsplit, edges)).map_err(refusal)?;
            str::from_utf8(words).map_err(refusal)
        }

        fn expand<'py>(
            &mut self,
            py: Python<'py>,
            terms: Input<'py, i32>,
        ) -> PyResult<(Bounds<'py>, Indices<'py>, Indices<'py>, Indices<'py>)> {
            let terms = indices(&terms)?;
            let tokens = py.detach(|| self.0.expand(terms)).map_err(refusal)?;
            let [ids, starts, ends] =
                [tokens.ids, tokens.starts, tokens.ends].map(|array| indices_array(py, array));
            Ok((bounds_array(py, tokens.bounds), ids, starts, ends))
        }

        #[getter]
        fn remembered(&self) -> usize {
            self.0.remembered()
        }
    }

    #[pyfunction]
    fn clause_starts<'py>(
        py: Python<'py>,
        rows: RaggedInput<'py>,
        marks: Input<'py, u8>,
    ) -> PyResult<Output<'py, u8>> {
        let (rows, marks) = (rows.view()?, marks.as_slice()?);
        let starts = py.detach(|| clauses::starts(rows, marks));
        Ok(starts.map_err(refusal)?.into_pyarray(py))
    }

    #[pyclass(frozen, module = "doxa._core.count")]
    struct PhraseTrie(phrases::Trie);

    #[pymethods]
    impl PhraseTrie {
        #[new]
        fn new(phrases: Vec<PyBackedStr>) -> Self {
            Self(phrases::Trie::new(phrases.iter().map(AsRef::as_ref)))
        }

        fn find<'py>(
            &self,
            py: Python<'py>,
            rows: RaggedInput<'py>,
            spellings: Vec<PyBackedStr>,
        ) -> PyResult<(Bounds<'py>, Bounds<'py>, Indices<'py>)> {
            let (rows, spellings) = (
                rows.view()?,
                Vec::from_iter(spellings.iter().map(AsRef::as_ref)),
            );
            let found = py
                .detach(|| self.0.find(rows, &spellings))
                .map_err(refusal)?;
            Ok((
                bounds_array(py, found.firsts),
                bounds_array(py, found.stops),
                indices_array(py, found.phrases),
            ))
        }
    }

    #[pyfunction]
    fn discover_ngrams<'py>(
        py: Python<'py>,
        rows: RaggedInput<'py>,
        n_terms: usize,
        lengths: (usize, usize),
        documents: (u32, u32),
        rows_per_document: usize,
        run: Run,
    ) -> PyResult<(Indices<'py>, Indices<'py>)> {
        let rows = rows.view()?;
        let wanted = ngrams::Wanted {
            lengths: lengths.0..=lengths.1.max(1),
            documents: documents.0..=documents.1,
            rows_per_document,
        };
        let discover = |control: &Control| ngrams::discover(rows, n_terms, &wanted, control);
        let (ngrams, frequencies) = if rows.values().len() < FEW_TOKENS {
            without_threads(py, discover)?
        } else {
            run.kernel(py, discover)?
        };
        Ok((indices_array(py, ngrams), indices_array(py, frequencies)))
    }

    #[pyclass(frozen, module = "doxa._core.count")]
    struct NgramColumns(ngrams::Columns);

    #[pymethods]
    impl NgramColumns {
        #[new]
        fn new(
            py: Python<'_>,
            ngrams: Input<'_, i32>,
            width: usize,
            n_terms: usize,
        ) -> PyResult<Self> {
            let ngrams = indices(&ngrams)?;
            py.detach(|| ngrams::Columns::new(ngrams, width, n_terms))
                .map(Self)
                .map_err(refusal)
        }

        fn count<'py>(
            &self,
            py: Python<'py>,
            rows: RaggedInput<'py>,
            known: Input<'py, i32>,
            run: Run,
        ) -> PyResult<(Bounds<'py>, Indices<'py>, Indices<'py>)> {
            let (rows, known) = (rows.view()?, indices(&known)?);
            let counts = if rows.values().len() < FEW_TOKENS {
                without_threads(py, |_| self.0.count_few(rows, known))?
            } else {
                run.kernel(py, |control| self.0.count(rows, known, control))?
            };
            Ok((
                bounds_array(py, counts.bounds),
                indices_array(py, counts.columns),
                indices_array(py, counts.values),
            ))
        }

        fn locate<'py>(
            &self,
            py: Python<'py>,
            rows: RaggedInput<'py>,
            known: Input<'py, i32>,
        ) -> PyResult<Indices<'py>> {
            let (rows, known) = (rows.view()?, indices(&known)?);
            let columns = py.detach(|| self.0.locate(rows, known)).map_err(refusal)?;
            Ok(indices_array(py, columns))
        }
    }
}
