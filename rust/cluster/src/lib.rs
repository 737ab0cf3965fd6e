//! k-means and repeated bisection, on sparse or dense rows, by cosine or Euclidean distance.
//!
//! Both rest on one local search: seed by k-means++, then move one point at a time to the cluster
//! that most improves the criterion (Hartigan 1975; Zhao and Karypis 2004). A seed gives the same
//! result at any thread count and, since no sum is reordered or fused, at any SIMD level.
//!
//! The search for nearest neighbours is here too, as it compares the same document vectors.

mod bisection;
mod error;
mod kmeans;
mod neighbours;
mod partition;
mod points;
mod search;
mod seeding;
mod table;

pub use bisection::{BisectionConfig, Split, SplitRule, Tree, bisect};
pub use error::Error;
pub use kmeans::{Clustering, Init, KMeansConfig, kmeans};
pub use neighbours::{Neighbours, nearest};
pub use points::{Matrix, Metric};

/// The label of a point in no cluster: under cosine, a zero vector. It reads as -1 when signed.
pub const UNASSIGNED: u32 = u32::MAX;
