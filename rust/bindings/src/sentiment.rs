#[pyo3::pymodule(submodule)]
pub mod sentiment {}
