#[pyo3::pymodule(submodule)]
pub mod cluster {
    use doxa_cluster::{
        BisectionConfig, Clustering, Error, Init, KMeansConfig, Matrix, Metric, SplitRule,
    };
    use numpy::{PyArray1, PyReadonlyArray2, PyUntypedArrayMethods};
    use pyo3::prelude::*;

    use crate::arrays::{CsrInput, Output, indices_array};
    use crate::run::{Run, refusal};

    pyo3::import_exception!(doxa.cluster.base, TooFewPointsError);

    const METRICS: &[(&str, Metric)] =
        &[("cosine", Metric::Cosine), ("euclidean", Metric::Euclidean)];
    const INITS: &[(&str, Init)] = &[
        ("k-means++", Init::PlusPlus),
        ("bisection", Init::Bisection),
    ];
    const SPLITS: &[(&str, SplitRule)] = &[
        ("gain", SplitRule::Gain),
        ("size", SplitRule::Size),
        ("similarity", SplitRule::Similarity),
    ];

    #[derive(FromPyObject)]
    enum MatrixInput<'py> {
        Dense(PyReadonlyArray2<'py, f32>),
        Sparse(CsrInput<'py, f32>),
    }

    impl MatrixInput<'_> {
        fn view(&self) -> PyResult<Matrix<'_>> {
            match self {
                Self::Sparse(matrix) => matrix.view().map(Matrix::Sparse),
                Self::Dense(matrix) if matrix.is_c_contiguous() => Ok(Matrix::Dense {
                    values: matrix.as_slice()?,
                    n_rows: matrix.shape()[0],
                    n_columns: matrix.shape()[1],
                }),
                Self::Dense(_) => Err(refusal("a dense matrix must be in row-major order")),
            }
        }
    }

    /// Labels, the flat sums of the clusters, and the sweeps made.
    type Found<'py> = (Output<'py, i32>, Output<'py, f64>, usize);

    fn found(py: Python<'_>, clustering: Clustering) -> Found<'_> {
        let sums = PyArray1::from_vec(py, clustering.sums);
        (
            indices_array(py, clustering.labels),
            sums,
            clustering.n_iter,
        )
    }

    /// Too few points gets an exception of its own, since callers can recover from it.
    fn single_out<T>(outcome: Result<T, Error>) -> Result<PyResult<T>, Error> {
        match outcome {
            Err(Error::TooFewPoints { clusters, distinct }) => {
                Ok(Err(TooFewPointsError::new_err((clusters, distinct))))
            }
            other => other.map(Ok),
        }
    }

    fn choice<T: Copy>(name: &str, given: &str, choices: &[(&str, T)]) -> PyResult<T> {
        let found = choices.iter().find(|choice| choice.0 == given);
        let unknown = || refusal(format!("there is no {name} {given:?}"));
        found.map(|choice| choice.1).ok_or_else(unknown)
    }

    #[pyfunction]
    #[expect(
        clippy::too_many_arguments,
        reason = "they mirror the estimator's parameters"
    )]
    fn kmeans<'py>(
        matrix: MatrixInput<'py>,
        n_clusters: usize,
        metric: &str,
        init: &str,
        n_init: usize,
        max_iter: usize,
        tol: f64,
        seed: u64,
        run: Run,
        py: Python<'py>,
    ) -> PyResult<Found<'py>> {
        let matrix = matrix.view()?;
        let config = KMeansConfig {
            n_clusters,
            metric: choice("metric", metric, METRICS)?,
            init: choice("init", init, INITS)?,
            n_init,
            max_iter,
            tol,
            seed,
        };
        let clustering = run.kernel(py, |control| {
            single_out(doxa_cluster::kmeans(matrix, &config, control))
        })??;
        Ok(found(py, clustering))
    }

    #[pyfunction]
    #[expect(
        clippy::too_many_arguments,
        reason = "they mirror the estimator's parameters"
    )]
    fn bisect<'py>(
        matrix: MatrixInput<'py>,
        n_clusters: Option<usize>,
        beta: Option<f64>,
        split: &str,
        n_init: usize,
        refine: bool,
        seed: u64,
        run: Run,
        py: Python<'py>,
    ) -> PyResult<(Found<'py>, Vec<(u32, f64)>)> {
        let matrix = matrix.view()?;
        let config = BisectionConfig {
            n_clusters,
            beta,
            split: choice("split", split, SPLITS)?,
            n_init,
            refine,
            seed,
        };
        let tree = run.kernel(py, |control| {
            single_out(doxa_cluster::bisect(matrix, &config, control))
        })??;
        let splits = tree.splits.iter().map(|split| (split.parent, split.gain));
        Ok((found(py, tree.clustering), splits.collect()))
    }

    #[pyfunction]
    fn nearest<'py>(
        queries: CsrInput<'py, f64>,
        postings: CsrInput<'py, f64>,
        k: usize,
        run: Run,
        py: Python<'py>,
    ) -> PyResult<(Output<'py, i32>, Output<'py, f64>)> {
        let (queries, postings) = (queries.view()?, postings.view()?);
        let found = run.kernel(py, |control| {
            doxa_cluster::nearest(queries, postings, k, control)
        })?;
        let products = PyArray1::from_vec(py, found.products);
        Ok((indices_array(py, found.documents), products))
    }
}
