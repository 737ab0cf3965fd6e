use criterion::Criterion;
use doxa_base::Control;
use doxa_count::ngrams::{Columns, Wanted, discover};
use doxa_count::scan::{Plain, Scanner};

use crate::corpus::{Corpus, WORDS};

pub fn bench(criterion: &mut Criterion) {
    let (corpus, control) = (Corpus::generate(), Control::default());
    let documents = corpus.documents();
    let spell = |words: &[u32]| words.iter().map(|word| format!("{word} ")).collect();
    let texts: Vec<String> = documents.rows().map(spell).collect();
    let texts = Vec::from_iter(texts.iter().map(String::as_bytes));
    criterion.bench_function("count/scan", |bencher| {
        bencher.iter(|| Scanner::new(Plain::default(), control.simd()).scan(&texts))
    });

    let wanted = Wanted {
        lengths: 1..=2,
        documents: 1..=u32::MAX,
        rows_per_document: 1,
    };
    let find = || discover(documents, WORDS, &wanted, &control).unwrap();
    criterion.bench_function("count/discover bigrams", |bencher| bencher.iter(find));

    let columns = Columns::new(&find().0, 2, WORDS).unwrap();
    let known: Vec<u32> = (0..WORDS as u32).collect();
    criterion.bench_function("count/count bigrams", |bencher| {
        bencher.iter(|| columns.count(documents, &known, &control).unwrap())
    });
}
