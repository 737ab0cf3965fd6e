use std::collections::BTreeMap;

use criterion::Criterion;
use doxa_base::{Control, Csr, supervise};
use doxa_rank::{Config, rank};

use crate::corpus::{Corpus, WORDS};

const CONFIG: Config = Config {
    damping: 0.85,
    tolerance: 1e-10,
    max_passes: 1000,
};

pub fn bench(criterion: &mut Criterion) {
    let corpus = Corpus::generate();
    let seeds = |pole| Vec::from_iter((0..WORDS).map(|word| f64::from(word % 1000 == pole)));
    let (positive, negative) = (seeds(1), seeds(2));
    for (name, backward) in [("rank/symmetric", 1.0), ("rank/directed", 0.5)] {
        let mut rows = vec![BTreeMap::<u32, f64>::new(); WORDS];
        for pair in corpus.documents().values().windows(2) {
            let sign = if (pair[0] + pair[1]) % 7 == 0 {
                -1.0
            } else {
                1.0
            };
            *rows[pair[0] as usize].entry(pair[1]).or_default() += sign;
            *rows[pair[1] as usize].entry(pair[0]).or_default() += sign * backward;
        }
        let (mut bounds, mut targets, mut weights) = (vec![0], Vec::new(), Vec::new());
        for row in &rows {
            targets.extend(row.keys());
            weights.extend(row.values());
            bounds.push(targets.len());
        }
        let graph = Csr::new(&bounds, &targets, &weights, WORDS).expect("rows are sorted");
        let work = || rank(graph, &positive, &negative, CONFIG, &Control::default());
        criterion.bench_function(name, |timer| timer.iter(|| supervise(1, work, || ())));
    }
}
