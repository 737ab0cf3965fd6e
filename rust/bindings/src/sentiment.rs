#[pyo3::pymodule(submodule)]
pub mod sentiment {
    use doxa_count::cooccurrence;
    use numpy::IntoPyArray;
    use pyo3::prelude::*;

    use crate::arrays::{Input, Output, RaggedInput, bounds_array, indices_array};
    use crate::run::Run;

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
