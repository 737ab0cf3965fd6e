//! Picks the instruction set at run time. Kernels are generic over `fearless_simd::Simd`,
//! and enter their hot loop through `fearless_simd::dispatch!(control.simd(), ...)`.

pub use fearless_simd::Level;

use crate::Error;

/// The best level of this processor, or the best at or below `cap`, the value of `DOXA_SIMD`.
pub fn level(cap: Option<&str>) -> Result<Level, Error> {
    let best = Level::new();
    let capped = match cap {
        None | Some("" | "avx512" | "neon") => None,
        Some("none") => Some(Level::fallback()),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Some("avx2") => best.as_avx2().map(Level::Avx2),
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        Some("sse4.2") => best.as_sse4_2().map(Level::Sse4_2),
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
        Some("avx2" | "sse4.2") => None,
        Some(other) => return Err(Error::SimdLevel(other.to_owned())),
    };
    Ok(capped.unwrap_or(best))
}

/// Every level that this processor can run, for tests. A level may appear twice.
pub fn levels() -> impl Iterator<Item = Level> {
    let caps = [Some("none"), Some("sse4.2"), Some("avx2"), None];
    caps.into_iter().flat_map(level)
}

/// Asks for the cache line of `cells[at]`, which will be read soon. It need not exist.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn prefetch<T>(cells: &[T], at: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has this instruction, which is a hint and cannot fault.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(cells.as_ptr().wrapping_add(at).cast());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cap_is_obeyed_and_a_misspelt_one_is_refused() {
        assert!(level(Some("none")).unwrap().is_fallback());
        assert_eq!(
            level(Some("avx")).unwrap_err(),
            Error::SimdLevel("avx".into())
        );
    }
}
