//! `cargo bench`: each kernel alone, on generated data. `RAYON_NUM_THREADS` sets the threads.

mod cluster;
mod corpus;
mod count;
mod rank;
mod topics;

criterion::criterion_group!(
    kernels,
    cluster::bench,
    count::bench,
    rank::bench,
    topics::bench
);
criterion::criterion_main!(kernels);
