//! The few largest entries of each row of a matrix, in one pass and without sorting the rest.

use doxa_base::{Csr, Error, check_length};

/// `width` entries for each row, the largest first. Rows with too few are padded with zeros.
#[derive(Debug, Default, PartialEq)]
pub struct Strongest {
    pub columns: Vec<u32>,
    pub values: Vec<f64>,
}

/// The largest positive values of one row so far, in order. Of equal ones, the earlier wins.
struct Leaders<'a> {
    columns: &'a mut [u32],
    values: &'a mut [f64],
}

impl Strongest {
    fn add_row(&mut self, width: usize) -> Leaders<'_> {
        let first = self.values.len();
        self.columns.resize(first + width, 0);
        self.values.resize(first + width, 0.0);
        Leaders {
            columns: &mut self.columns[first..],
            values: &mut self.values[first..],
        }
    }
}

impl Leaders<'_> {
    /// What a value must exceed to join.
    fn bar(&self) -> f64 {
        self.values.last().copied().unwrap_or(f64::INFINITY)
    }

    fn offer(&mut self, column: u32, value: f64) {
        if value > self.bar() {
            let place = self.values.partition_point(|&leader| leader >= value);
            self.columns[place..].rotate_right(1);
            self.values[place..].rotate_right(1);
            (self.columns[place], self.values[place]) = (column, value);
        }
    }
}

/// The neighbours that pull each node hardest the way of its sign, with their shares of all such
/// pulls. A neighbour pulls with its flow times the weight of the edge.
pub fn strongest_pulls(
    graph: Csr<'_, f64>,
    flows: &[f64],
    signs: &[f64],
    width: usize,
) -> Result<Strongest, Error> {
    check_length("the array of flows", flows.len(), graph.n_columns())?;
    check_length("the array of signs", signs.len(), graph.n_rows())?;
    let mut strongest = Strongest::default();
    for (node, sign) in signs.iter().enumerate() {
        let (mut leaders, mut total) = (strongest.add_row(width), 0.0);
        let (neighbours, weights) = graph.row(node);
        for (&neighbour, weight) in neighbours.iter().zip(weights) {
            let pull = weight * flows[neighbour as usize] * sign;
            total += pull.max(0.0);
            leaders.offer(neighbour, pull);
        }
        if total > 0.0 {
            leaders.values.iter_mut().for_each(|pull| *pull /= total);
        }
    }
    Ok(strongest)
}

/// The same for the plain values of a dense matrix.
pub fn largest_in_rows(table: &[f32], n_columns: usize, width: usize) -> Strongest {
    const RUN: usize = 16;
    let mut strongest = Strongest::default();
    for row in table.chunks_exact(n_columns.max(1)) {
        let mut leaders = strongest.add_row(width);
        for (first, run) in (0..).step_by(RUN).zip(row.chunks(RUN)) {
            // Few runs hold a leader, and this test vectorizes.
            let bar = leaders.bar() as f32;
            if run.iter().fold(false, |any, &value| any | (value > bar)) {
                for (column, &value) in (first..).zip(run) {
                    leaders.offer(column, value.into());
                }
            }
        }
    }
    strongest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_pulls_the_way_of_the_sign_count() {
        let graph = Csr::new(&[0, 3, 3], &[0, 1, 2], &[1.0, -3.0, 9.0], 3).unwrap();
        let found = strongest_pulls(graph, &[-1.0, 1.0, 1.0], &[-1.0, 1.0], 2).unwrap();
        assert_eq!(found.columns, [1, 0, 0, 0]);
        assert_eq!(found.values, [0.75, 0.25, 0.0, 0.0]);
    }

    #[test]
    fn the_largest_come_first_and_ties_go_to_the_earlier() {
        let mut row = [1.0; 40];
        (row[20], row[39]) = (2.0, 3.0);
        assert_eq!(largest_in_rows(&row, 40, 3).columns, [39, 20, 0]);
    }
}
