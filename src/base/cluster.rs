//! Processes that share one job, and fail together.
//!
//! All talk among them all is one kind of exchange. A process that has failed says so in place of its next parcels,
//! whatever the others expect, so none is ever left waiting.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Error, ErrorKind, Result};

/// The first byte of a parcel.
const SOUND: u8 = 0;
const FAILED: u8 = 1;

/// How the processes of a [`Cluster`] reach each other. Each uses it from one thread.
pub trait Transport: Send + Sync {
    /// The number of this process, from 0, and how many there are. Process 0 is the leader.
    fn place(&self) -> [usize; 2];

    /// Sends each process its parcel, and gives the parcel from each.
    fn exchange(&self, parcels: Vec<Vec<u8>>) -> Vec<Vec<u8>>;

    /// Sends the leader a request, and waits for its reply.
    fn call(&self, request: &[u8]) -> Vec<u8>;

    /// On the leader, answers a request if one is waiting, and says whether one was.
    fn serve(&self, reply: &mut dyn FnMut(&[u8]) -> Vec<u8>) -> bool;
}

/// The processes that share a [census](crate::study::census_among) or a [table](crate::study::Table::run_among).
/// The default is this one alone.
#[derive(Clone, Default)]
pub struct Cluster {
    own: usize,
    others: usize,
    link: Option<Arc<Link>>,
}

struct Link {
    transport: Box<dyn Transport>,
    /// The failure of which all have heard.
    failure: Mutex<Option<Failure>>,
    sent: AtomicU64,
    held: AtomicU64,
}

/// An error, and what to do differently if the work can be tried again.
type Failure = (Error, Option<Vec<u8>>);

/// What one process of a [`Cluster`] has done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Share {
    /// The positions that it has held in a census, of which mirror images are one.
    pub positions: u64,
    /// The bytes that it has sent to the others.
    pub sent: u64,
}

impl Cluster {
    /// The processes that a transport joins.
    pub fn new(transport: impl Transport + 'static) -> Self {
        let [own, size] = transport.place();
        let (failure, sent, held) = Default::default();
        let link = Link { transport: Box::new(transport), failure, sent, held };
        Self { own, others: size - 1, link: Some(link.into()) }
    }

    /// How many processes there are.
    pub fn size(&self) -> usize {
        self.others + 1
    }

    /// Whether this is the process that writes files and answers.
    pub fn is_leader(&self) -> bool {
        self.own == 0
    }

    /// Waits for all the processes, and fails on each if the result of any is an error.
    pub fn agree<T>(&self, result: Result<T>) -> Result<T> {
        match result {
            Ok(value) => self.gather(&()).map(|_| value),
            Err(error) => Err(self.fail((error, None))),
        }
    }

    /// What each process has done. All of them must ask.
    pub fn shares(&self) -> Result<Vec<Share>> {
        let own = self.link.as_ref().map(|it| [&it.held, &it.sent].map(|it| it.load(Relaxed)));
        let all = self.gather(&own.unwrap_or_default())?;
        Ok(all.into_iter().map(|[positions, sent]| Share { positions, sent }).collect())
    }

    pub(crate) fn own(&self) -> usize {
        self.own
    }

    #[inline]
    pub(crate) fn is_alone(&self) -> bool {
        self.others == 0
    }

    pub(crate) fn note_held(&self, positions: usize) {
        self.link.iter().for_each(|it| it.held.store(positions as u64, Relaxed));
    }

    /// As [`agree`](Self::agree), but an error of this kind that comes with a lesson is forgotten, and
    /// all get the same lesson to try again with.
    pub(crate) fn agree_or_learn<T>(
        &self,
        result: Result<T>,
        (kind, lesson): (ErrorKind, Option<Vec<u8>>),
    ) -> Result<Result<T, Vec<u8>>> {
        let error = match (result, lesson) {
            (Ok(value), _) => match self.agree(Ok(())) {
                Ok(()) => return Ok(Ok(value)),
                Err(error) => error,
            },
            (Err(_), Some(lesson)) if self.is_alone() => return Ok(Err(lesson)),
            (Err(error), Some(lesson)) => {
                self.fail((Error::new(kind, error.message()), Some(lesson)))
            }
            // It is told further out, where it may have a lesson of its own.
            (Err(error), None) => error,
        };
        let heard = self
            .failure()
            .and_then(|mut it| it.take_if(|it| it.0.kind() == kind && it.1.is_some()));
        heard.and_then(|it| it.1).map(Err).ok_or(error)
    }

    /// Sends each process its parcel, and gives the parcel from each.
    pub(crate) fn exchange<T: Serialize + DeserializeOwned>(
        &self,
        mut parcels: Vec<T>,
    ) -> Result<Vec<T>> {
        if self.is_alone() {
            return Ok(parcels);
        }
        let own = parcels.remove(self.own);
        let mut packed =
            parcels.into_iter().map(|it| pack(SOUND, &it)).collect::<Result<Vec<_>>>()?;
        packed.insert(self.own, vec![SOUND]);
        let mut received = self.trade(packed)?;
        received.remove(self.own);
        let mut parcels =
            received.into_iter().map(|it| unpack(&it[1..])).collect::<Result<Vec<T>>>()?;
        parcels.insert(self.own, own);
        Ok(parcels)
    }

    /// Gives every process the value of each.
    pub(crate) fn gather<T: Clone + Serialize + DeserializeOwned>(
        &self,
        value: &T,
    ) -> Result<Vec<T>> {
        self.exchange(vec![value.clone(); self.size()])
    }

    /// The least of all the processes' values.
    pub(crate) fn least<T: Clone + Ord + Serialize + DeserializeOwned>(
        &self,
        value: Option<T>,
    ) -> Result<Option<T>> {
        if self.is_alone() {
            Ok(value)
        } else {
            Ok(self.gather(&value)?.into_iter().flatten().min())
        }
    }

    pub(crate) fn most(&self, count: usize) -> Result<usize> {
        Ok(self.gather(&count)?.into_iter().max().unwrap_or(0))
    }

    /// Sends each item to the process that it names, a list at a time, and gives the lists that come.
    pub(crate) fn route<T: Serialize + DeserializeOwned>(
        &self,
        lists: Vec<impl Iterator<Item = (usize, T)>>,
    ) -> Result<Vec<Vec<T>>> {
        let (rounds, mut lists, mut received) =
            (self.most(lists.len())?, lists.into_iter(), Vec::new());
        for _ in 0..rounds {
            let mut parcels = self.parcels();
            lists.next().into_iter().flatten().for_each(|(to, item)| parcels[to].push(item));
            received.extend(self.exchange(parcels)?.into_iter().filter(|it| !it.is_empty()));
        }
        Ok(received)
    }

    /// An empty list for each process.
    pub(crate) fn parcels<T>(&self) -> Vec<Vec<T>> {
        (0..self.size()).map(|_| Vec::new()).collect()
    }

    /// The number among all of a node that has this number here. The processes take numbers in turn.
    #[allow(clippy::cast_possible_truncation, reason = "the numbers of all are known to fit")]
    pub(crate) fn global(&self, node: u32) -> u32 {
        node * self.size() as u32 + self.own as u32
    }

    /// The process that has a node, and its number there.
    #[allow(clippy::cast_possible_truncation, reason = "there are fewer processes than nodes")]
    pub(crate) fn local(&self, node: u32) -> (usize, u32) {
        (node as usize % self.size(), node / self.size() as u32)
    }

    pub(crate) fn call<T: DeserializeOwned>(&self, request: &impl Serialize) -> Result<T> {
        let request = pack(SOUND, request)?;
        unpack(&self.link.as_ref().ok_or_else(garbled)?.transport.call(&request[1..]))
    }

    /// Answers a request if one is waiting, and says whether one was.
    pub(crate) fn serve<Q: DeserializeOwned, A: Serialize>(
        &self,
        mut answer: impl FnMut(Result<Q>) -> A,
    ) -> bool {
        let mut reply =
            |request: &[u8]| postcard::to_stdvec(&answer(unpack(request))).unwrap_or_default();
        self.link.as_ref().is_some_and(|it| it.transport.serve(&mut reply))
    }

    fn failure(&self) -> Option<MutexGuard<'_, Option<Failure>>> {
        self.link.as_ref().map(|it| it.failure.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Tells the others, and gives the error on which all agree.
    fn fail(&self, failure: Failure) -> Error {
        if self.is_alone() || self.failure().is_some_and(|it| it.is_some()) {
            return failure.0;
        }
        let told = pack(FAILED, &failure).and_then(|it| self.trade(vec![it; self.size()]));
        told.err().unwrap_or(failure.0)
    }

    fn trade(&self, parcels: Vec<Vec<u8>>) -> Result<Vec<Vec<u8>>> {
        let (Some(link), Some(mut failure)) = (&self.link, self.failure()) else {
            return Ok(parcels);
        };
        if failure.is_none() {
            let sent = parcels.iter().map(Vec::len).sum::<usize>() - parcels[self.own].len();
            link.sent.fetch_add(sent as u64, Relaxed);
            let received = link.transport.exchange(parcels);
            let failures = received.iter().filter(|it| it.first() != Some(&SOUND));
            let failures = failures
                .map(|it| unpack(it.get(1..).unwrap_or_default()).unwrap_or((garbled(), None)));
            // The one that is retried furthest out, if at all, comes first.
            *failure = failures
                .min_by_key(|it: &Failure| (it.1.is_some(), it.0.kind() == ErrorKind::Breach));
            if failure.is_none() {
                return Ok(received);
            }
        }
        Err(failure.as_ref().map_or_else(garbled, |it| it.0.clone()))
    }
}

fn pack(head: u8, value: &impl Serialize) -> Result<Vec<u8>> {
    postcard::to_extend(value, vec![head]).map_err(|_| Error::out_of_memory())
}

fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    postcard::from_bytes(bytes).map_err(|_| garbled())
}

fn garbled() -> Error {
    Error::input("the processes do not understand each other")
        .help("run the same program and command on all")
}
