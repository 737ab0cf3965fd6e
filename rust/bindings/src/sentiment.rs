#[pyo3::pymodule(submodule)]
pub mod sentiment {
    use doxa_count::cooccurrence;
    use numpy::IntoPyArray;
    use pyo3::prelude::*;

    use crate::arrays::{Input, Output, RaggedInput, bounds_array, indices_array};
    use crate::run::Run;

    type Values<'py> = Output<'py, f64>;

    #[pyfunction]
    fn count_pairs<'py>(
        py: Python<'py>,
        rows: RaggedInput<'py>,
        flipped: Input<'py, bool>,
        n_words: usize,
        window: usize,
        run: Run,
    ) -> PyResult<(
        Output<'py, isize>,
        Output<'py, i32>,
        Values<'py>,
        Values<'py>,
    )> {
        let (rows, flipped) = (rows.view()?, flipped.as_slice()?);
        let pairs = run.kernel(py, |control| {
            cooccurrence::count_pairs(rows, flipped, n_words, window, control)
        })?;
        Ok((
            bounds_array(py, pairs.bounds),
            indices_array(py, pairs.columns),
            pairs.counts.into_pyarray(py),
            pairs.agreements.into_pyarray(py),
        ))
    }
}
