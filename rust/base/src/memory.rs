//! Allocations whose size the user chooses. Rust aborts when one fails; these return an error.

use crate::Error;

/// A row-major table with `value` in every cell.
pub fn table<T: Clone>(
    name: &'static str,
    rows: usize,
    columns: usize,
    value: T,
) -> Result<Vec<T>, Error> {
    let length = rows.saturating_mul(columns);
    let mut cells = Vec::new();
    cells.try_reserve_exact(length).map_err(|_| Error::Memory {
        name,
        gigabytes: rows as f64 * columns as f64 * size_of::<T>() as f64 / 1e9,
    })?;
    cells.resize(length, value);
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_impossible_table_is_an_error() {
        assert_eq!(table("counts", 2, 2, 7), Ok(vec![7; 4]));
        let refused = table("counts", 1 << 40, 1 << 40, 0.0f32);
        assert!(matches!(refused, Err(Error::Memory { .. })));
    }
}
