pub fn bench(_: &mut criterion::Criterion) {}
