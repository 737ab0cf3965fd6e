//! The one way from Python into a kernel: threads, progress, Ctrl-C and errors.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use doxa_base::{Control, simd, supervise};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

pyo3::import_exception!(doxa._base.errors, InputError);

/// A kernel's error as the exception that doxa's users catch.
pub fn refusal(error: impl Display) -> PyErr {
    InputError::new_err(error.to_string())
}

/// Runs a kernel that uses no rayon and ends at once. Starting threads would take 70 µs or more.
pub fn without_threads<T: Send, E: Display + Send>(
    py: Python<'_>,
    kernel: impl FnOnce(&Control) -> Result<T, E> + Send,
) -> PyResult<T> {
    let control = Control::new(simd_level()?);
    let outcome = py.detach(|| catch_unwind(AssertUnwindSafe(|| kernel(&control))));
    outcome.map_err(bug)?.map_err(refusal)
}

/// The best instruction set that `DOXA_SIMD` allows.
pub fn simd_level() -> PyResult<simd::Level> {
    simd::level(std::env::var("DOXA_SIMD").ok().as_deref()).map_err(refusal)
}

fn bug<Panic>(_: Panic) -> PyErr {
    PyRuntimeError::new_err("a doxa kernel failed, which is a bug in doxa")
}

/// `doxa._base.run.Run`: how many threads to use, and whom to tell about progress.
#[derive(FromPyObject)]
pub struct Run {
    threads: usize,
    report: Py<PyAny>,
}

impl Run {
    /// Runs `kernel` without the GIL. An exception from a signal handler cancels it.
    pub fn kernel<T: Send, E: Display + Send>(
        &self,
        py: Python<'_>,
        kernel: impl FnOnce(&Control) -> Result<T, E> + Send,
    ) -> PyResult<T> {
        let control = Control::new(simd_level()?);
        let mut interruption = None;
        let watch = || {
            if interruption.is_none()
                && let Err(error) = self.visit_python(&control)
            {
                interruption = Some(error);
                control.cancel();
            }
        };
        let work = || catch_unwind(AssertUnwindSafe(|| kernel(&control)));
        let outcome = py.detach(|| supervise(self.threads, work, watch));
        if let Some(error) = interruption {
            return Err(error);
        }
        outcome.map_err(refusal)?.map_err(bug)?.map_err(refusal)
    }

    fn visit_python(&self, control: &Control) -> PyResult<()> {
        Python::attach(|py| {
            py.check_signals()?;
            self.report.call1(py, (control.progress(),)).map(drop)
        })
    }
}
