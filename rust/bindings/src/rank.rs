//! PolarityRank, and the strongest links of each node.

#[pyo3::pymodule(submodule)]
pub mod rank {
    use doxa_rank::{Config, strongest};
    use numpy::IntoPyArray;
    use pyo3::prelude::*;

    use crate::arrays::{CsrInput, Input, Output, indices_array};
    use crate::run::{Run, refusal};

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

    fn arrays(py: Python<'_>, found: strongest::Strongest) -> (Output<'_, i32>, Scores<'_>) {
        (
            indices_array(py, found.columns),
            found.values.into_pyarray(py),
        )
    }

    #[pyfunction]
    fn strongest_pulls<'py>(
        py: Python<'py>,
        graph: CsrInput<'py, f64>,
        flows: Input<'py, f64>,
        signs: Input<'py, f64>,
        width: u8,
    ) -> PyResult<(Output<'py, i32>, Scores<'py>)> {
        let (graph, flows, signs) = (graph.view()?, flows.as_slice()?, signs.as_slice()?);
        let found = py.detach(|| strongest::strongest_pulls(graph, flows, signs, width.into()));
        Ok(arrays(py, found.map_err(refusal)?))
    }

    #[pyfunction]
    fn largest_in_rows<'py>(
        py: Python<'py>,
        table: Input<'py, f32>,
        n_columns: usize,
        width: u8,
    ) -> PyResult<(Output<'py, i32>, Scores<'py>)> {
        let table = table.as_slice()?;
        let found = py.detach(|| strongest::largest_in_rows(table, n_columns, width.into()));
        Ok(arrays(py, found))
    }
}
