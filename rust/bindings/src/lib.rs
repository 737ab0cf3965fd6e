//! `doxa._core`: converts arguments, releases the GIL and calls a kernel. No algorithm lives here.

mod arrays;
mod cluster;
mod count;
mod rank;
mod run;
mod sentiment;
mod topics;

#[pyo3::pymodule]
mod _core {
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{cluster::cluster, count::count, rank::rank, sentiment::sentiment, topics::topics};

    /// Makes the submodules importable by their full names, as their stubs say they are.
    #[pymodule_init]
    fn register_submodules(module: &Bound<'_, PyModule>) -> PyResult<()> {
        let imported = module.py().import("sys")?.getattr("modules")?;
        for (name, value) in module.dict() {
            if value.is_instance_of::<PyModule>() {
                imported.set_item(format!("doxa._core.{name}"), value)?;
            }
        }
        Ok(())
    }
}
