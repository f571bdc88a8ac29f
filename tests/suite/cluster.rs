//! Jobs that are shared among processes, here threads, against the same jobs done alone.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bouton::study::{
    self, CensusReport, Column, Experiment, Files, Question, Range, Table, Totals,
};
use bouton::{Budget, Cluster, Definition, ErrorKind, Limits, Loaded, Play, Result, Transport};

use crate::play::random_graph;
use crate::support::{assert_says, bundled, define, load, on_threads};

type Call = (Vec<u8>, Sender<Vec<u8>>);

struct Wires {
    own: usize,
    to: Vec<Sender<Vec<u8>>>,
    from: Mutex<Vec<Receiver<Vec<u8>>>>,
    calls: (Sender<Call>, Arc<Mutex<Receiver<Call>>>),
    /// Run before each exchange.
    hook: Box<dyn Fn() + Send + Sync>,
}

impl Transport for Wires {
    fn place(&self) -> [usize; 2] {
        [self.own, self.to.len()]
    }

    fn exchange(&self, parcels: Vec<Vec<u8>>) -> Vec<Vec<u8>> {
        (self.hook)();
        self.to.iter().zip(parcels).for_each(|(to, parcel)| to.send(parcel).unwrap());
        self.from
            .lock()
            .unwrap()
            .iter()
            .map(|it| it.recv_timeout(Duration::from_mins(2)).unwrap())
            .collect()
    }

    fn call(&self, request: &[u8]) -> Vec<u8> {
        let (reply, answer) = channel();
        self.calls.0.send((request.to_vec(), reply)).unwrap();
        answer.recv_timeout(Duration::from_mins(2)).unwrap()
    }

    fn serve(&self, reply: &mut dyn FnMut(&[u8]) -> Vec<u8>) -> bool {
        self.calls.1.lock().unwrap().try_recv().map(|it| it.1.send(reply(&it.0)).unwrap()).is_ok()
    }
}

/// Does `work` on each of a cluster. The last is interrupted after so many exchanges.
fn among<T: Send>(
    size: usize,
    exchanges: usize,
    work: impl Fn(&Cluster, &Budget) -> T + Sync,
) -> Vec<T> {
    let (call, calls) = channel();
    let (calls, mut to) = (Arc::new(Mutex::new(calls)), vec![Vec::new(); size]);
    let mut inbox = || {
        let (senders, receivers): (Vec<_>, Vec<_>) = (0..size).map(|_| channel()).unzip();
        to.iter_mut().zip(senders).for_each(|(to, sender)| to.push(sender));
        receivers
    };
    let from: Vec<_> = (0..size).map(|_| inbox()).collect();
    std::thread::scope(|scope| {
        let start = |(own, (to, from))| {
            let (budget, count) = (on_threads(1 + own % 2), AtomicUsize::new(0));
            let stopped = budget.clone();
            let hook = Box::new(move || {
                if own == size - 1 && count.fetch_add(1, Relaxed) == exchanges {
                    stopped.interrupt();
                }
            });
            let wires = Wires {
                own,
                to,
                from: Mutex::new(from),
                calls: (call.clone(), calls.clone()),
                hook,
            };
            let work = &work;
            scope.spawn(move || work(&Cluster::new(wires), &budget))
        };
        let threads: Vec<_> = to.into_iter().zip(from).enumerate().map(start).collect();
        threads.into_iter().map(|it| it.join().unwrap()).collect()
    })
}

fn census(
    size: usize,
    exchanges: usize,
    game: &Loaded,
    play: Play,
    files: &Files,
) -> Result<CensusReport> {
    let question = Question { play: Some(play), ..Question::default() };
    let mut reports = among(size, exchanges, |cluster, budget| {
        study::census_among(cluster, game, &question, files, budget)
    });
    let comparable: Vec<_> =
        reports.iter().map(|it| it.as_ref().map_err(bouton::Error::kind)).collect();
    assert!(comparable.iter().all(|it| *it == comparable[0]), "{comparable:?}");
    reports.remove(0)
}

#[test]
fn every_bundled_game_has_the_same_census_and_files() {
    let folder = tempfile::tempdir().unwrap();
    let files = |name: &str| {
        let path = folder.path().join(name);
        Files {
            save: Some(path.with_extension("db")),
            list: Some(path.with_extension("csv")),
            force: true,
        }
    };
    let read = |name: &str| std::fs::read_to_string(folder.path().join(name)).unwrap();
    for (case, name) in Definition::bundled().enumerate() {
        let (game, play, size) = (bundled(name, &[]).unwrap(), Play::BOTH[case % 2], 2 + case % 3);
        let alone = census(1, usize::MAX, &game, play, &files("alone")).unwrap();
        assert_eq!(
            census(size, usize::MAX, &game, play, &files("shared")).unwrap(),
            alone,
            "{name}"
        );
        assert!(read("alone.csv") == read("shared.csv"), "{name}");
        let [one, other] =
            ["alone.db", "shared.db"].map(|it| std::fs::read(folder.path().join(it)).unwrap());
        assert!(one == other, "{name}");
    }
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 4);
}

#[test]
fn cycles_and_late_surprises_are_shared_too() {
    let mut dice = fastrand::Rng::with_seed(6);
    let custom = |start: &str, moves: &str| {
        load(&format!(r#"Custom(start: "{start}", moves: [{moves}])"#)).unwrap()
    };
    let special = [
        // It outgrows its packing, and breaks its ranking, far from the start.
        custom(
            "n = 0; m = 0",
            r#"(if: "n < 3000", do: "n += 1"), (if: "n == 2999 and m < 70", do: "n = 2990; m += 9")"#,
        ),
        custom(
            "n = 0",
            r#"(for: "k in [1, 2]", if: "n < 900", do: "n += k"), (if: "n == 700", do: "n = 650")"#,
        ),
        custom(
            "n = 9000",
            r#"(for: "k in [1, 2, 3]", if: "n >= k", do: "n -= k", score: "n % 5", again: "k == 2")"#,
        ),
    ];
    for (case, game) in
        special.into_iter().chain((0..60).map(|_| random_graph(&mut dice).1)).enumerate()
    {
        let run = |size| {
            census(size, usize::MAX, &game, Play::BOTH[case % 2], &Files::default()).unwrap()
        };
        assert_eq!(run(2 + case % 3), run(1));
    }
}

#[test]
fn a_fault_on_one_process_ends_them_all() {
    let faulty = load(
        r#"Custom(start: "n = 0", moves: [(if: "n < 900", do: "n += 1 + 1 // (n - 800) * 0")])"#,
    )
    .unwrap();
    assert_says(census(3, usize::MAX, &faulty, Play::Normal, &Files::default()), &["by zero"]);
    let endless =
        load(r#"Custom(start: "n = 0", moves: [(do: "n = (n + 1) % 7", score: "1")])"#).unwrap();
    assert_says(census(3, usize::MAX, &endless, Play::Normal, &Files::default()), &["cycle"]);
}

#[test]
fn a_census_that_one_process_has_stopped_goes_on() {
    for name in ["tic-tac-toe", "put-or-take"] {
        let (game, folder) = (bundled(name, &[]).unwrap(), tempfile::tempdir().unwrap());
        let whole = census(1, usize::MAX, &game, Play::Normal, &Files::default()).unwrap();
        let files = Files { save: Some(folder.path().join("saved.db")), ..Files::default() };
        let mut stops = 0;
        let report = loop {
            match census(3, 12 + 7 * stops * stops, &game, Play::Normal, &files) {
                Ok(report) => break report,
                Err(error) => assert_eq!(error.kind(), ErrorKind::Interrupted),
            }
            stops += 1;
            // One journal is behind the others, as after a kill.
            let journal = folder.path().join("saved.db.journal.2-of-3");
            if let Ok(file) = std::fs::File::options().write(true).open(journal) {
                file.set_len(file.metadata().unwrap().len() * 9 / 10).unwrap();
            }
        };
        assert!(stops > 2);
        assert_eq!(report, whole);
    }
}

#[test]
fn each_process_holds_its_share() {
    let game = bundled("connect-four", &[]).unwrap();
    let shares = among(4, usize::MAX, |cluster, budget| {
        study::census_among(cluster, &game, &Question::default(), &Files::default(), budget)
            .unwrap();
        cluster.shares().unwrap()
    });
    let all: u64 = shares[0].iter().map(|it| it.positions).sum();
    assert!(shares[0].iter().all(|it| it.positions.abs_diff(all / 4) < all / 100 && it.sent > 0));
}

/// The rows as text, and how the table ended.
fn table(
    size: usize,
    game: &Definition,
    experiment: &Experiment,
    timeout: Option<Duration>,
) -> (Vec<String>, Result<Totals, String>) {
    let run = |cluster: &Cluster, _: &Budget| {
        let (budget, mut lines) =
            (Budget::new(Limits { timeout, ..Limits::default() }), Vec::new());
        let totals = Table::new(game, None, experiment, &budget).unwrap().run_among(
            cluster,
            Totals::default(),
            &mut |rows, _| {
                lines.extend(rows.iter().map(|cells| format!("{:?}", cells.collect::<Vec<_>>())));
                Ok(())
            },
        );
        (lines, totals.map_err(|it| it.to_string()))
    };
    among(size, usize::MAX, run).remove(0)
}

#[test]
fn a_table_has_the_same_rows_in_the_same_order() {
    let open = |name| Definition::open(name, &Budget::default()).unwrap();
    let faulty = r#"Game(name: "", params: {"k": 0}, rules: Custom(start: "n = 9", moves: [(if: "n > 9 // (k - 30)", do: "n -= 1")]))"#;
    let cases = [
        (
            open("wythoff"),
            vec![Range::new("a", 0, 60), Range::new("b", "a", 70)],
            vec![Column::Grundy, Column::Best],
        ),
        (
            open("domineering"),
            vec![Range::new("rows", 1, 3), Range::new("cols", 1, 5)],
            vec![Column::Value, Column::Class],
        ),
        (open("kayles"), vec![Range::new("n", 0, 5000)], vec![Column::Grundy]),
        (open("kayles"), vec![Range::new("n", 4, 4)], vec![Column::Remoteness]),
        (define(faulty).unwrap(), vec![Range::new("k", 0, 99)], vec![Column::Normal]),
    ];
    for (game, vary, show) in cases {
        let experiment = Experiment { vary, show, ..Experiment::default() };
        let alone = table(1, &game, &experiment, None);
        assert!(!alone.0.is_empty());
        [2, 4]
            .into_iter()
            .for_each(|size| assert_eq!(table(size, &game, &experiment, None), alone));
    }
}

#[test]
fn a_shared_table_marks_the_rows_that_time_cut_off() {
    let game = Definition::open("domineering", &Budget::default()).unwrap();
    let experiment = Experiment {
        vary: vec![Range::new("rows", 1, 14), Range::new("cols", "rows", "rows")],
        ..Experiment::default()
    };
    let (lines, totals) = table(3, &game, &experiment, Some(Duration::from_secs(1)));
    let finished = lines.iter().take_while(|it| !it.contains("Unfinished")).count();
    assert_eq!((lines.len(), totals.unwrap().unfinished), (14, 14 - finished as u64));
    assert!(finished < 14);
}
