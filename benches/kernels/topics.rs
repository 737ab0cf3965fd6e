use std::num::NonZeroUsize;

use criterion::{Criterion, Throughput};
use doxa_base::{Control, Csr, Ragged, random, supervise};
use doxa_topics::gibbs::{self, Chain, Schedule, Start};
use doxa_topics::{mixture, windows};
use rand::RngExt;

use crate::corpus::{Corpus, WORDS};

/// Sweeps before the timing, since the sparse sampler is slower on a random start.
const BURN_IN: usize = 30;
const SETTLING: mixture::Settling = mixture::Settling {
    variational: true,
    tolerance: 1e-3,
    max_rounds: 100,
};
const WINDOWS: windows::Config = windows::Config {
    window: NonZeroUsize::new(110).unwrap(),
    like_gensim: false,
};

pub fn bench(criterion: &mut Criterion) {
    let (corpus, control) = (Corpus::generate(), &Control::default());
    let counts = corpus.counts();
    let (real, documents) = (counts.matrix(), corpus.documents());
    let (columns, values) = (real.columns(), real.values());
    let values = Vec::from_iter(values.iter().map(|&count| count as u32));
    let whole = Csr::new(columns.bounds(), columns.values(), &values, WORDS).expect("as sorted");
    let mut group = criterion.benchmark_group("topics");
    group.throughput(Throughput::Elements(documents.values().len() as u64));

    for n_topics in [20, 100, 1000] {
        let config = gibbs::Config {
            n_topics,
            schedule: Schedule::Blocks,
            n_shards: None,
            seed: 0,
        };
        let alpha = vec![0.1; n_topics];
        let mut chain = Chain::new(whole, Start::default(), config, control).expect("it fits");
        let mut sweep = |n| supervise(1, || chain.sweep(n, &alpha, 0.01, control), || ());
        assert_eq!(sweep(BURN_IN), Ok(Ok(())));
        group.bench_function(format!("gibbs/{n_topics}"), |timer| timer.iter(|| sweep(1)));
    }

    for n_topics in [20, 100] {
        let mut rng = random::stream(0, &[]);
        let words = Vec::from_iter((0..WORDS * n_topics).map(|_| rng.random::<f32>().powi(20)));
        let alpha = vec![0.1; n_topics];
        let work = || mixture::fold_in(real, &words, &alpha, SETTLING, control);
        group.bench_function(format!("fold_in/{n_topics}"), |timer| {
            timer.iter(|| supervise(1, work, || ()))
        });
    }

    let bounds = Vec::from_iter((0..=200).step_by(10));
    let words = Vec::from_iter((0..200).map(|at| at / 10 * 1000 + at % 10 + 1));
    let top_words = Ragged::new(&bounds, &words).expect("bounds cover the words");
    let work = || windows::count(documents, top_words, WORDS, WINDOWS, control);
    group.bench_function("windows", |timer| timer.iter(|| supervise(1, work, || ())));
}
