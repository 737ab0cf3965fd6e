//! NumPy arrays as the checked views that kernels take, and their results as NumPy arrays.
//!
//! Python holds indices as `int32` and bounds as `intp`, as NumPy and SciPy like them. Kernels
//! read the same bytes as unsigned, so that one range check also catches negative values.

use bytemuck::{cast_slice, cast_vec};
use doxa_base::{Csr, Ragged};
use numpy::{Element, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::run::refusal;

pub type Input<'py, T> = PyReadonlyArray1<'py, T>;
pub type Output<'py, T> = Bound<'py, PyArray1<T>>;

pub fn indices<'a>(array: &'a Input<'_, i32>) -> PyResult<&'a [u32]> {
    Ok(cast_slice(array.as_slice()?))
}

pub fn indices_array(py: Python<'_>, indices: Vec<u32>) -> Output<'_, i32> {
    PyArray1::from_vec(py, cast_vec(indices))
}

pub fn bounds_array(py: Python<'_>, bounds: Vec<usize>) -> Output<'_, isize> {
    PyArray1::from_vec(py, cast_vec(bounds))
}

/// `doxa._base.arrays.Ragged`: rows of indices.
#[derive(FromPyObject)]
pub struct RaggedInput<'py> {
    bounds: Input<'py, isize>,
    values: Input<'py, i32>,
}

impl RaggedInput<'_> {
    pub fn view(&self) -> PyResult<Ragged<'_, u32>> {
        Ragged::new(cast_slice(self.bounds.as_slice()?), indices(&self.values)?).map_err(refusal)
    }
}

/// `doxa._base.arrays.Csr`: a sparse matrix.
#[derive(FromPyObject)]
pub struct CsrInput<'py, T: Element> {
    columns: RaggedInput<'py>,
    values: Input<'py, T>,
    n_columns: usize,
}

impl<T: Element> CsrInput<'_, T> {
    pub fn view(&self) -> PyResult<Csr<'_, T>> {
        let (columns, values) = (self.columns.view()?, self.values.as_slice()?);
        Csr::new(columns.bounds(), columns.values(), values, self.n_columns).map_err(refusal)
    }
}
