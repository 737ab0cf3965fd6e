//! Every sampler, at every SIMD level, visits states as often as the enumerated posterior says.

use doxa_base::{Control, Csr, Ragged, simd, supervise};
use doxa_topics::gibbs::{Chain, Config, Schedule, Start};

/// The document and word of each token in "a a b", "b c c", "a b".
const DOCUMENTS: [usize; 8] = [0, 0, 0, 1, 1, 1, 2, 2];
const WORDS: [usize; 8] = [0, 0, 1, 1, 2, 2, 0, 1];
const ETA: f32 = 0.1;
const SWEEPS: usize = 60_000;
const BURN_IN: usize = 1_000;

#[derive(Default)]
struct Case {
    n_topics: usize,
    /// The topics that can be drawn, with their alpha. All others get next to none.
    open: Vec<(u16, f32)>,
    /// Counts of each word in every topic that belong to no token. They lengthen the lists.
    background: [u32; 3],
    labels: Option<[&'static [u32]; 3]>,
}

impl Case {
    fn spread_over(n_topics: u16) -> Self {
        Self {
            n_topics: n_topics.into(),
            open: vec![(1, 0.3), (n_topics / 2, 0.5), (n_topics - 1, 1.0)],
            ..Self::default()
        }
    }

    /// The chance of a state and the words, token by token, up to a factor for each document.
    fn weight(&self, state: &[u16]) -> f64 {
        let chance = |at: usize| {
            let earlier = || (0..at).filter(|&other| state[other] == state[at]);
            let sharing = |key: [usize; 8]| earlier().filter(|&i| key[i] == key[at]).count() as f32;
            let labels = self.labels.map_or(&[][..], |labels| labels[DOCUMENTS[at]]);
            if !labels.is_empty() && !labels.contains(&state[at].into()) {
                return 0.0;
            }
            let (_, alpha) = self.open.iter().find(|open| open.0 == state[at]).unwrap();
            let word = sharing(WORDS) + self.background[WORDS[at]] as f32 + ETA;
            let total = earlier().count() as u32 + self.background.iter().sum::<u32>();
            f64::from((sharing(DOCUMENTS) + alpha) * word / (total as f32 + 3.0 * ETA))
        };
        (0..8).map(chance).product()
    }

    /// Whether each pair of tokens shares a topic, then whether each token has each topic.
    fn features(&self, state: &[u16]) -> Vec<bool> {
        let pairs = (state.iter()).flat_map(|a| state.iter().map(move |b| a == b));
        let topics = (self.open.iter()).flat_map(|open| state.iter().map(|&own| own == open.0));
        pairs.chain(topics).collect()
    }

    fn mean(&self, states: impl Iterator<Item = (Vec<u16>, f64)>) -> Vec<f64> {
        let mut sums = vec![0.0; 8 * (8 + self.open.len())];
        for (state, weight) in states {
            for (sum, holds) in sums.iter_mut().zip(self.features(&state)) {
                *sum += weight * f64::from(holds);
            }
        }
        // The first token always shares its own topic.
        sums.iter().map(|sum| sum / sums[0]).collect()
    }

    fn enumerated(&self) -> Vec<f64> {
        let base = self.open.len();
        self.mean((0..base.pow(8)).map(|code| {
            let state = Vec::from_iter((0..8).map(|at| self.open[code / base.pow(at) % base].0));
            let weight = self.weight(&state);
            (state, weight)
        }))
    }

    fn sampled(&self, control: &Control) -> Vec<f64> {
        let counts = Csr::new(&[0, 2, 4, 6], &[0, 1, 1, 2, 0, 1], &[2, 1, 1, 2, 1, 1], 3).unwrap();
        let n_topics = self.n_topics;
        let bounds = [0, 1, 2, 3].map(|row| row * n_topics);
        let topics = Vec::from_iter(0..n_topics as u32).repeat(3);
        let values = self.background.map(|count| vec![count; n_topics]).concat();
        let labels = self.labels.unwrap_or_default();
        let label_bounds = [0, 1, 2, 3].map(|row| labels[..row].concat().len());
        let labels = labels.concat();
        let start = Start {
            background: Some(Csr::new(&bounds, &topics, &values, n_topics).unwrap()),
            labels: (self.labels).map(|_| Ragged::new(&label_bounds, &labels).unwrap()),
            ..Start::default()
        };
        let config = Config {
            n_topics,
            schedule: Schedule::Blocks,
            n_shards: Some(1),
            seed: 0,
        };
        let mut alpha = vec![1e-8; n_topics];
        (self.open.iter()).for_each(|&(topic, value)| alpha[usize::from(topic)] = value);
        let mut chain = Chain::new(counts, start, config, control).unwrap();
        chain.sweep(BURN_IN, &alpha, ETA, control).unwrap();
        self.mean((0..SWEEPS).map(|_| {
            chain.sweep(1, &alpha, ETA, control).unwrap();
            (chain.assignments(), 1.0)
        }))
    }

    fn check(&self) {
        let expected = self.enumerated();
        for level in simd::levels() {
            let found = supervise(1, || self.sampled(&Control::new(level)), || ()).unwrap();
            let errors = expected.iter().zip(found).map(|(a, b)| (a - b).abs());
            let worst = errors.fold(0.0, f64::max);
            assert!(worst < 0.02, "{level:?} is off by {worst}");
        }
    }
}

#[test]
fn the_worked_example() {
    let case = Case {
        n_topics: 2,
        open: vec![(0, 0.5), (1, 0.5)],
        ..Case::default()
    };
    let together = case.enumerated();
    assert!((together[1] - 0.952_419).abs() < 1e-6 && (together[5] - 0.136_535).abs() < 1e-6);
    let [first, second] = [0, 1].map(|last| case.weight(&[0, 0, 0, 1, 1, 1, 0, last]));
    assert!((first / (first + second) - 0.697_183).abs() < 1e-6);
    case.check();
}

#[test]
fn dense_over_several_vectors() {
    Case::spread_over(35).check();
}

#[test]
fn sparse() {
    Case::spread_over(300).check();
}

#[test]
fn sparse_with_long_lists() {
    let case = Case {
        background: [1, 0, 0],
        ..Case::spread_over(300)
    };
    case.check();
}

#[test]
fn labeled_with_several_labels_one_and_none() {
    let case = Case {
        labels: Some([&[1, 9], &[], &[5]]),
        ..Case::spread_over(10)
    };
    case.check();
}
