//! The documents whose dot products with a query are largest, through an inverted index.
//! A query costs the postings of its terms, and one pass over the documents.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use doxa_base::{Control, Csr, check_length, memory};
use rayon::prelude::*;

use crate::Error;

/// A row of `k` for each query, the nearest first. A place that none fills has the product 0.
#[derive(Debug, PartialEq)]
pub struct Neighbours {
    pub documents: Vec<u32>,
    pub products: Vec<f64>,
}

/// `postings` has a row for each term and a column for each document.
/// Only a positive product makes a neighbour, and the earlier document wins a tie.
pub fn nearest(
    queries: Csr<f64>,
    postings: Csr<f64>,
    k: usize,
    control: &Control,
) -> Result<Neighbours, Error> {
    if k == 0 {
        return Err(Error::Zero("n_neighbors"));
    }
    check_length("a query", queries.n_columns(), postings.n_rows())?;
    let mut documents = memory::table("the neighbours", queries.n_rows(), k, 0)?;
    let mut products = memory::table("the neighbours", queries.n_rows(), k, 0.0)?;
    control.plan(queries.n_rows());
    let places = documents.par_chunks_mut(k).zip(products.par_chunks_mut(k));
    places.enumerate().try_for_each_init(
        || vec![0.0; postings.n_columns()],
        |sums, (query, (documents, products))| {
            let (terms, weights) = queries.row(query);
            for (&term, weight) in terms.iter().zip(weights) {
                let (holders, values) = postings.row(term as usize);
                for (&document, value) in holders.iter().zip(values) {
                    sums[document as usize] += weight * value;
                }
            }
            for (place, document) in largest(sums, k).enumerate() {
                (documents[place], products[place]) = (document, sums[document as usize]);
            }
            sums.fill(0.0);
            control.advance(1)
        },
    )?;
    Ok(Neighbours {
        documents,
        products,
    })
}

/// The places of up to `k` positive values, the largest first.
fn largest(values: &[f64], k: usize) -> impl Iterator<Item = u32> {
    // Positive numbers sort as their bits do. The top of the heap is the first to be dropped.
    let (mut best, mut bar) = (BinaryHeap::new(), 0.0);
    for (place, &value) in (0..).zip(values) {
        if value > bar {
            best.push((Reverse(value.to_bits()), place));
            if best.len() > k {
                best.pop();
                bar = best.peek().map_or(0.0, |worst| f64::from_bits(worst.0.0));
            }
        }
    }
    best.into_sorted_vec().into_iter().map(|(_, place)| place)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_earlier_wins_a_tie_and_only_the_positive_count() {
        let values = [1.0, 2.0, 0.0, 1.0, -3.0, 2.0, 1.0];
        assert!(largest(&values, 3).eq([1, 5, 0]));
        assert!(largest(&values, 9).eq([1, 5, 0, 3, 6]));
    }
}
