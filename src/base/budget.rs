//! The limits of a run, and the meter that holds it to them.

use std::fmt;
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use hashbrown::HashMap;

use super::{Error, ErrorKind, Result, memory};

/// How often the system is asked about memory, and progress is told.
const POLL_MILLISECONDS: u64 = 10;

/// Any machine has this much, so a small run never asks how much there is.
const SURELY_AFFORDABLE: u64 = 32 << 20;

/// The bytes that a thread may come to hold between one look at memory and the next, unasked.
const SCRATCH: u64 = 1 << 20;

/// A limit on memory allows a thread for each so many bytes past the program's own.
const PER_THREAD: u64 = 8 << 20;
const PROGRAM: u64 = 16 << 20;

/// What a run may use. The default is all cores, most of the free memory, and any time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// The most threads.
    pub threads: Option<NonZeroUsize>,
    /// The most bytes that the whole process may have resident.
    pub memory: Option<u64>,
    /// The most time, counted from when the [`Budget`] is made or [renewed](Budget::renew).
    pub timeout: Option<Duration>,
}

impl Limits {
    /// The limits of one of so many processes on a machine: where none is given, its part of the default.
    #[must_use]
    pub fn shared_by(self, processes: usize) -> Self {
        let processes = processes.max(1);
        let threads =
            NonZeroUsize::new(Budget::default().threads() / processes).unwrap_or(NonZeroUsize::MIN);
        let memory = || Some(memory::affordable() / processes as u64);
        Self {
            threads: self.threads.or(Some(threads)),
            memory: self.memory.or_else(memory),
            ..self
        }
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress {
    /// Positions visited.
    pub positions: u64,
    /// Bytes resident.
    pub memory: u64,
    /// Time since the run began.
    pub elapsed: Duration,
}

/// Holds a run to its [`Limits`]. Clones share one meter.
///
/// ```
/// use bouton::{Budget, ErrorKind};
///
/// let budget = Budget::default();
/// assert!(budget.check().is_ok());
/// budget.clone().interrupt(); // from any thread
/// assert_eq!(budget.check().unwrap_err().kind(), ErrorKind::Interrupted);
/// ```
#[derive(Clone)]
pub struct Budget {
    meter: Arc<Meter>,
    /// When its turn ends, if it has only a short while.
    turn: Option<Instant>,
    /// Whether its work has one thread, because other work has the rest.
    is_alone: bool,
}

struct Meter {
    limits: Limits,
    began: Instant,
    /// When the clock was last started, in microseconds since `began`.
    renewed: AtomicU64,
    /// The microseconds after which it interrupts itself.
    allowed: AtomicU64,
    interrupted: AtomicBool,
    positions: AtomicU64,
    /// The resident size when last read, plus what has been claimed since.
    memory: AtomicU64,
    /// What has been taken, and may not be resident yet.
    promised: AtomicU64,
    affordable: OnceLock<u64>,
    /// In milliseconds on the clock.
    next_poll: AtomicU64,
    watcher: Box<dyn Fn(Progress) + Send + Sync>,
}

impl Budget {
    /// Starts the clock.
    pub fn new(limits: Limits) -> Self {
        Self::watched(limits, |_| ())
    }

    /// Starts the clock, and calls `watcher` up to a hundred times a second while work goes on.
    pub fn watched(limits: Limits, watcher: impl Fn(Progress) + Send + Sync + 'static) -> Self {
        let meter = Arc::new(Meter {
            limits,
            began: Instant::now(),
            renewed: AtomicU64::new(0),
            allowed: AtomicU64::new(u64::MAX),
            interrupted: AtomicBool::new(false),
            positions: AtomicU64::new(0),
            memory: AtomicU64::new(limits.memory.map_or(0, |_| memory::resident())),
            promised: AtomicU64::new(0),
            affordable: OnceLock::new(),
            next_poll: AtomicU64::new(POLL_MILLISECONDS),
            watcher: Box::new(watcher),
        });
        Self { meter, turn: None, is_alone: false }
    }

    /// Begins a new run: the clock and the count start again, and any interruption is forgotten.
    ///
    /// A solver keeps its budget, so this gives each of its questions the limits to itself.
    pub fn renew(&self) {
        self.renew_for(Duration::MAX);
    }

    /// The same, for a run that is [interrupted](Self::interrupt) after a while.
    pub fn renew_for(&self, time: Duration) {
        let meter = &*self.meter;
        meter.allowed.store(time.as_micros().try_into().unwrap_or(u64::MAX), Relaxed);
        meter.renewed.store(meter.began.elapsed().as_micros().try_into().unwrap_or(0), Relaxed);
        meter.next_poll.store(POLL_MILLISECONDS, Relaxed);
        meter.positions.store(0, Relaxed);
        self.resume();
    }

    /// Forgets an interruption.
    pub(crate) fn resume(&self) {
        self.meter.interrupted.store(false, Relaxed);
    }

    /// Makes the run end soon with [`ErrorKind::Interrupted`].
    pub fn interrupt(&self) {
        self.meter.interrupted.store(true, Relaxed);
    }

    /// Whether [`interrupt`](Self::interrupt) has been called.
    pub fn is_interrupted(&self) -> bool {
        self.meter.interrupted.load(Relaxed)
    }

    /// Fails if the run must stop. Long loops call it every few thousand steps.
    pub fn check(&self) -> Result<()> {
        let meter = &*self.meter;
        let now = Instant::now();
        let elapsed =
            now.duration_since(meter.began + Duration::from_micros(meter.renewed.load(Relaxed)));
        if elapsed > Duration::from_micros(meter.allowed.load(Relaxed)) {
            self.interrupt();
        }
        if self.is_interrupted() {
            return Err(Error::new(ErrorKind::Interrupted, "interrupted"));
        }
        if let Some(timeout) = meter.limits.timeout.filter(|&timeout| elapsed >= timeout) {
            let message = format!("the time limit of {timeout:?} was reached");
            return Err(Error::new(ErrorKind::Limit, message)
                .help("raise --timeout, or start from a smaller position"));
        }
        if self.turn.is_some_and(|end| now > end) {
            return Err(Error::new(ErrorKind::Limit, "its turn is over"));
        }
        let now = u64::try_from(elapsed.as_millis()).unwrap_or(u64::MAX);
        if now >= meter.next_poll.load(Relaxed) {
            meter.next_poll.store(now.saturating_add(POLL_MILLISECONDS), Relaxed);
            let memory = self.measure(0)?;
            (meter.watcher)(Progress { positions: meter.positions.load(Relaxed), memory, elapsed });
        }
        Ok(())
    }

    /// Fails unless there is room for `bytes` more. Call it before a large allocation.
    pub fn claim(&self, bytes: usize) -> Result<()> {
        let bytes = bytes as u64;
        let estimate = self.meter.memory.fetch_add(bytes, Relaxed).saturating_add(bytes);
        if estimate.saturating_add(2 * SCRATCH) > self.memory_limit(estimate) {
            // Some of what was claimed may have been freed since.
            self.measure(bytes)?;
        }
        Ok(())
    }

    /// Has `fill` make `bytes` resident, if that leaves room for the small things that threads hold.
    pub(crate) fn take<T>(&self, bytes: usize, fill: impl FnOnce() -> Result<T>) -> Result<T> {
        let bytes = bytes as u64;
        self.meter.promised.fetch_add(bytes, Relaxed);
        let taken = self.measure(SCRATCH * self.threads() as u64).and_then(|_| fill());
        self.meter.promised.fetch_sub(bytes, Relaxed);
        taken
    }

    /// The bytes that were resident when that was last measured, and those claimed since.
    pub(crate) fn resident(&self) -> u64 {
        self.meter.memory.load(Relaxed)
    }

    /// Whether so many bytes are no more than an eighth of the limit on memory.
    pub(crate) fn is_slight(&self, bytes: usize) -> bool {
        let eightfold = (bytes as u64).saturating_mul(8);
        eightfold <= self.memory_limit(eightfold)
    }

    /// How many of `wanted` bytes can be taken with a quarter of the limit to spare.
    pub(crate) fn spare(&self, wanted: usize) -> usize {
        let within = |used: u64| {
            let limit = self.memory_limit(used.saturating_add(wanted as u64).saturating_mul(2));
            usize::try_from((limit - limit / 4).saturating_sub(used)).unwrap_or(usize::MAX)
        };
        if within(self.meter.memory.load(Relaxed)) / 4 >= wanted {
            return wanted;
        }
        within(memory::resident()).min(wanted)
    }

    /// Whether a third of the limit on memory was in use when it was last measured.
    pub(crate) fn is_crowded(&self) -> bool {
        let used = self.meter.memory.load(Relaxed).saturating_mul(3);
        used > self.memory_limit(used)
    }

    /// Whether memory was within an eighth of its limit when it was last measured.
    pub(crate) fn is_tight(&self) -> bool {
        let used = self.meter.memory.load(Relaxed);
        used > self.memory_limit(used.saturating_mul(2)) / 8 * 7
    }

    /// Makes room for `more` items in `items`, within the limit on memory.
    #[inline]
    pub(crate) fn reserve<T>(&self, items: &mut Vec<T>, more: usize) -> Result<()> {
        if items.capacity() - items.len() < more { self.grow(items, more) } else { Ok(()) }
    }

    /// Appends to `items`, within the limit on memory.
    #[inline]
    pub(crate) fn push<T>(&self, items: &mut Vec<T>, item: T) -> Result<()> {
        self.reserve(items, 1)?;
        items.push(item);
        Ok(())
    }

    /// Adds an entry to `map`, within the limit on memory.
    pub(crate) fn insert<K: Eq + Hash, V>(
        &self,
        map: &mut HashMap<K, V>,
        key: K,
        value: V,
    ) -> Result<()> {
        if map.len() == map.capacity() {
            self.claim(2 * map.allocation_size())?;
        }
        map.insert(key, value);
        Ok(())
    }

    /// `length` copies of `item`, within the limit on memory.
    pub(crate) fn filled<T: Clone>(&self, length: usize, item: T) -> Result<Vec<T>> {
        let mut items = Vec::new();
        self.reserve(&mut items, length)?;
        items.resize(length, item);
        Ok(items)
    }

    /// Counts `positions` more as visited, and checks the limits.
    pub(crate) fn visited(&self, positions: u64) -> Result<()> {
        self.meter.positions.fetch_add(positions, Relaxed);
        self.check()
    }

    /// How many threads may work at once.
    pub(crate) fn threads(&self) -> usize {
        static CORES: OnceLock<usize> = OnceLock::new();
        let cores = *CORES
            .get_or_init(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get));
        // More than a few for each core would only take turns.
        let most = if self.is_alone { 1 } else { 4 * cores };
        let Limits { threads, memory, .. } = self.meter.limits;
        let fed = memory.map_or(u64::MAX, |it| (it.saturating_sub(PROGRAM) / PER_THREAD).max(1));
        threads.map_or(cores, NonZeroUsize::get).min(most).min(usize::try_from(fed).unwrap_or(most))
    }

    /// The same budget, for a short while, for one of several jobs that run at once.
    pub(crate) fn on_one_thread(&self, time: Duration) -> Self {
        Self { is_alone: true, ..self.until(Instant::now() + time) }
    }

    /// The same budget, for work that is worth only a short while.
    pub(crate) fn until(&self, end: Instant) -> Self {
        Self { turn: Some(end), ..self.clone() }
    }

    /// Runs `work` on a pool of as many threads as are allowed.
    pub(crate) fn in_parallel<T: Send>(&self, work: impl FnOnce() -> T + Send) -> Result<T> {
        Ok(self.pool()?.install(work))
    }

    pub(super) fn pool(&self) -> Result<rayon::ThreadPool> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.threads()).build();
        pool.map_err(|error| Error::new(ErrorKind::Limit, format!("no thread starts: {error}")))
    }

    #[cold]
    fn grow<T>(&self, items: &mut Vec<T>, more: usize) -> Result<()> {
        // Doubling a large vector would be refused with up to half of the budget unused.
        let large = size_of_val(items.as_slice()) > 1 << 20;
        let more = more.max(if large { items.len() / 4 } else { items.len().max(8) });
        self.claim(more.saturating_mul(size_of::<T>()))?;
        items.try_reserve_exact(more).map_err(|_| Error::out_of_memory())
    }

    /// Reads the resident size, and fails unless `more` bytes fit on top of it.
    fn measure(&self, more: u64) -> Result<u64> {
        let (promised, resident) = (self.meter.promised.load(Relaxed), memory::resident());
        let wanted = resident.saturating_add(more).saturating_add(promised);
        let limit = self.memory_limit(wanted);
        let fits = wanted.saturating_add(2 * SCRATCH) <= limit;
        self.meter.memory.store(if fits { wanted } else { resident }, Relaxed);
        if !fits {
            return Err(Error::memory_limit(limit, wanted));
        }
        Ok(resident)
    }

    fn memory_limit(&self, wanted: u64) -> u64 {
        match self.meter.limits.memory {
            Some(limit) => limit,
            None if wanted <= SURELY_AFFORDABLE - 2 * SCRATCH => SURELY_AFFORDABLE,
            None => *self.meter.affordable.get_or_init(memory::affordable),
        }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Limits::default())
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Budget").field(&self.meter.limits).finish()
    }
}
