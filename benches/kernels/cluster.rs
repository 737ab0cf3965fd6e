use criterion::Criterion;
use doxa_base::{Control, random, supervise};
use doxa_cluster::{
    BisectionConfig, Init, KMeansConfig, Matrix, Metric, SplitRule, bisect, kmeans,
};
use rand::RngExt;

use crate::corpus::Corpus;

const DENSE_ROWS: usize = 10_000;
const DENSE_COLUMNS: usize = 100;

const KMEANS: KMeansConfig = KMeansConfig {
    n_clusters: 20,
    metric: Metric::Cosine,
    init: Init::Bisection,
    n_init: 1,
    max_iter: 300,
    tol: 0.002,
    seed: 0,
};
const BISECTION: BisectionConfig = BisectionConfig {
    n_clusters: Some(20),
    beta: None,
    split: SplitRule::Gain,
    n_init: 1,
    refine: true,
    seed: 0,
};

/// Twenty overlapping cubes.
fn dense_values() -> Vec<f32> {
    let mut rng = random::stream(0, &[]);
    let centres: Vec<f32> = (0..20 * DENSE_COLUMNS).map(|_| rng.random()).collect();
    let rows = centres.iter().cycle().take(DENSE_ROWS * DENSE_COLUMNS);
    rows.map(|centre| centre + rng.random_range(-2.0..2.0))
        .collect()
}

pub fn bench(criterion: &mut Criterion) {
    let (counts, values) = (Corpus::generate().counts(), dense_values());
    let sparse = Matrix::Sparse(counts.matrix());
    let dense = Matrix::Dense {
        values: &values,
        n_rows: DENSE_ROWS,
        n_columns: DENSE_COLUMNS,
    };
    let many = KMeansConfig {
        n_clusters: 200,
        ..KMEANS
    };
    let euclidean = KMeansConfig {
        metric: Metric::Euclidean,
        init: Init::PlusPlus,
        ..KMEANS
    };
    for (name, matrix, config) in [
        ("cluster/kmeans/20", sparse, KMEANS),
        ("cluster/kmeans/200", sparse, many),
        ("cluster/kmeans/dense", dense, euclidean),
    ] {
        let work = || kmeans(matrix, &config, &Control::default()).expect("rows are distinct");
        criterion.bench_function(name, |timer| timer.iter(|| supervise(1, work, || ())));
    }
    let work = || bisect(sparse, &BISECTION, &Control::default()).expect("rows are distinct");
    criterion.bench_function("cluster/bisection", |timer| {
        timer.iter(|| supervise(1, work, || ()))
    });
}
