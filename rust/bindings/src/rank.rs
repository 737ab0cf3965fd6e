#[pyo3::pymodule(submodule)]
pub mod rank {
    use doxa_rank::Config;
    use numpy::IntoPyArray;
    use pyo3::prelude::*;

    use crate::arrays::{CsrInput, Input, Output};
    use crate::run::Run;

    type Scores<'py> = Output<'py, f64>;

    #[pyfunction]
    fn polarity_rank<'py>(
        py: Python<'py>,
        adjacency: CsrInput<'py, f64>,
        seeds: (Input<'py, f64>, Input<'py, f64>),
        damping: f64,
        tolerance: f64,
        max_passes: usize,
        run: Run,
    ) -> PyResult<(Scores<'py>, Scores<'py>, Output<'py, bool>, usize, bool)> {
        let (adjacency, positive, negative) =
            (adjacency.view()?, seeds.0.as_slice()?, seeds.1.as_slice()?);
        let config = Config {
            damping,
            tolerance,
            max_passes,
        };
        let ranks = run.kernel(py, |control| {
            doxa_rank::rank(adjacency, positive, negative, config, control)
        })?;
        Ok((
            ranks.positive.into_pyarray(py),
            ranks.negative.into_pyarray(py),
            ranks.reached.into_pyarray(py),
            ranks.passes,
            ranks.converged,
        ))
    }
}
