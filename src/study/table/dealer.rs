//! A table on a cluster: the leader deals out rows to the processes as they come free, and puts the answers in order.
//!
//! Each process solves on a second thread, so that its first can always talk.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::Table;
use super::group::{Emit, Outlet};
use super::ranges::Cursor;
use super::rows::{Rows, Text, Totals};
use crate::base::{Cluster, Error, ErrorKind, Result};

/// A hand should take about this long, and a process that is busy asks as often whether to go on.
const PACE: Duration = Duration::from_millis(100);

/// How long the leader waits before it looks for requests again.
const NAP: Duration = Duration::from_micros(200);

const LARGEST_HAND: u64 = 1 << 17;

/// Nothing more is dealt while so many words wait for an earlier hand.
const MOST_WAITING: usize = 1 << 23;

const STACK: usize = 8 << 20;

#[derive(Serialize, Deserialize)]
enum Request {
    /// It is busy.
    Heartbeat,
    /// It has played a hand, or none yet, and wants so many rows; or none, if it has stopped.
    Free(Option<Played>, u64),
}

#[derive(Serialize, Deserialize)]
enum Order {
    /// The number of the first row, and how many.
    Hand(u64, u64),
    Wait,
    Stop,
}

#[derive(Serialize, Deserialize)]
struct Played {
    first: u64,
    batches: Vec<Batch>,
    /// Whether the table ends after them, or the error that does it.
    end: Option<Result<()>>,
}

/// [`Rows`] without their headings. Each text says whether it is a game.
#[derive(Serialize, Deserialize)]
struct Batch(Vec<u64>, Vec<(bool, String)>, bool, Totals);

struct Dealer<'a, 'e> {
    table: &'a Table,
    emit: &'a mut Emit<'e>,
    /// The first row of all, the first that has not been emitted, and the first that has not been dealt.
    rows: [u64; 3],
    waiting: BTreeMap<u64, Played>,
    words: usize,
    /// Whether some hand has reached the end or an error.
    is_spent: bool,
    end: Option<Result<()>>,
    size: u64,
    playing: u64,
}

/// The solving thread.
struct Player<'a> {
    table: &'a Table,
    line: (Sender<Request>, Receiver<Order>),
    hand: Option<Played>,
    /// The number of the cursor's row, and of the first beyond the hand.
    rows: [u64; 2],
    dealt: Instant,
}

impl Table {
    /// On the leader, solves the rows from the cursor on, which has this number.
    pub(super) fn deal(
        &self,
        cluster: &Cluster,
        (cursor, first): (&mut Cursor, u64),
        emit: &mut Emit<'_>,
    ) -> Result<()> {
        let size = cluster.size() as u64;
        let (waiting, end) = Default::default();
        let mut dealer = Dealer {
            table: self,
            emit,
            rows: [first; 3],
            waiting,
            words: 0,
            is_spent: false,
            end,
            size,
            playing: size,
        };
        self.beside_player(|requests, orders, stop| {
            while dealer.playing > 0 {
                let has_served = cluster.serve(|request| dealer.answer(request));
                match requests.recv_timeout(if has_served { Duration::ZERO } else { NAP }) {
                    Ok(request) => _ = orders.send(dealer.answer(Ok(request))),
                    Err(mpsc::RecvTimeoutError::Disconnected) if !has_served => {
                        std::thread::sleep(NAP);
                    }
                    Err(_) => {}
                }
                if dealer.end.is_some() {
                    stop();
                }
            }
            Ok(())
        })?;
        let end = dealer.end.unwrap_or_else(|| Err(lost()));
        if end.as_ref().is_err_and(|it| it.kind() == ErrorKind::Limit) {
            self.ranges.skip(cursor, dealer.rows[1] - first)?;
        }
        end
    }

    /// On any other process, solves what the leader deals.
    pub(super) fn follow(&self, cluster: &Cluster) -> Result<()> {
        self.beside_player(|requests, orders, stop| {
            loop {
                let request = match requests.recv_timeout(PACE) {
                    Ok(request) => request,
                    Err(mpsc::RecvTimeoutError::Timeout) => Request::Heartbeat,
                    Err(mpsc::RecvTimeoutError::Disconnected) => Request::Free(None, 0),
                };
                match (cluster.call(&request)?, request) {
                    (_, Request::Free(_, 0)) => return Ok(()),
                    (order, Request::Free(..)) => _ = orders.send(order),
                    (Order::Stop, Request::Heartbeat) => stop(),
                    (_, Request::Heartbeat) => {}
                }
            }
        })
    }

    /// Has `talk` answer a solving thread, which it may stop.
    fn beside_player(
        &self,
        talk: impl FnOnce(Receiver<Request>, Sender<Order>, &mut dyn FnMut()) -> Result<()>,
    ) -> Result<()> {
        let ((to_talk, requests), (orders, from_talk)) = (mpsc::channel(), mpsc::channel());
        let (budget, mut has_stopped) = (&self.ranges.budget, false);
        let player = Player {
            table: self,
            line: (to_talk, from_talk),
            hand: None,
            rows: [0, 0],
            dealt: Instant::now(),
        };
        let talked = std::thread::scope(|scope| {
            let thread =
                std::thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || player.play());
            thread.map_err(|error| {
                Error::new(ErrorKind::Limit, format!("no thread starts: {error}"))
            })?;
            talk(requests, orders, &mut || {
                has_stopped |= !budget.is_interrupted();
                budget.interrupt();
            })
        });
        if has_stopped {
            budget.resume();
        }
        talked
    }
}

impl Dealer<'_, '_> {
    fn answer(&mut self, request: Result<Request>) -> Order {
        let wanted = match request {
            Ok(Request::Heartbeat) => 0,
            Ok(Request::Free(played, wanted)) => {
                self.playing -= u64::from(wanted == 0);
                played.into_iter().for_each(|it| self.collect(it));
                wanted
            }
            Err(error) => {
                self.end.get_or_insert(Err(error));
                0
            }
        };
        let [first, _, next] = self.rows;
        if self.end.is_some() || self.is_spent && wanted > 0 {
            return Order::Stop;
        }
        if wanted == 0 || self.words > MOST_WAITING {
            return Order::Wait;
        }
        // Later rows may be far harder, so no hand is a large part of what has been dealt.
        let count = wanted.min((next - first) / (4 * self.size) + 1);
        self.rows[2] += count;
        Order::Hand(next, count)
    }

    fn collect(&mut self, played: Played) {
        self.is_spent |= played.end.is_some();
        self.words += played.batches.iter().map(Batch::words).sum::<usize>();
        self.waiting.insert(played.first, played);
        while let Some(Played { batches, end, .. }) =
            self.waiting.remove(&self.rows[1]).filter(|_| self.end.is_none())
        {
            let emitted = batches.into_iter().try_for_each(|batch| {
                self.words -= batch.words();
                self.rows[1] += batch.3.rows;
                (self.emit)(&batch.unpacked(self.table)?)
            });
            self.end = if emitted.is_err() { Some(emitted) } else { end };
        }
    }
}

impl Player<'_> {
    fn play(mut self) {
        let (ranges, player) = (&self.table.ranges, RefCell::new(&mut self));
        let played = ranges.first().and_then(|mut cursor| {
            let (mut emit, mut allot) = (
                |rows: &Rows| {
                    player.borrow_mut().hold(rows);
                    Ok(())
                },
                |it: &mut Cursor| player.borrow_mut().allot(it),
            );
            while allot(&mut cursor)? > 0 {
                let table = player.borrow().table;
                table.solve_group(
                    &mut cursor,
                    &ranges.budget,
                    Outlet { emit: &mut emit, allot: &mut allot },
                )?;
            }
            Ok(())
        });
        self.hand.iter_mut().zip([played]).for_each(|(hand, played)| hand.end = Some(played));
    }

    fn hold(&mut self, rows: &Rows) {
        self.rows[0] += rows.totals.rows;
        self.hand.iter_mut().for_each(|it| it.batches.push(Batch::new(rows)));
    }

    /// How many rows it may take from the cursor, which it moves to a new hand if need be.
    fn allot(&mut self, cursor: &mut Cursor) -> Result<u64> {
        while self.rows[0] == self.rows[1] && (self.hand.is_none() || !cursor.is_over) {
            let last = self.hand.as_ref().map_or(0, |it| self.rows[1] - it.first);
            let wanted = if self.dealt.elapsed() < PACE { 2 * last } else { last / 2 };
            let _ =
                self.line.0.send(Request::Free(self.hand.take(), wanted.clamp(1, LARGEST_HAND)));
            match self.line.1.recv() {
                Ok(Order::Hand(first, count)) => {
                    self.hand = Some(Played { first, batches: Vec::new(), end: None });
                    self.table.ranges.skip(cursor, first - self.rows[0])?;
                    (self.rows, self.dealt) = ([first, first + count], Instant::now());
                }
                Ok(Order::Wait) => std::thread::sleep(PACE),
                Ok(Order::Stop) | Err(_) => {
                    cursor.is_over = true;
                    self.rows[1] += 1;
                }
            }
        }
        Ok(if cursor.is_over { 0 } else { self.rows[1] - self.rows[0] })
    }
}

/// Even after a panic the leader must hear of it, or it would wait for ever.
impl Drop for Player<'_> {
    fn drop(&mut self) {
        let hand =
            self.hand.take().map(|it| Played { end: it.end.or_else(|| Some(Err(lost()))), ..it });
        let _ = self.line.0.send(Request::Free(hand, 0));
    }
}

fn lost() -> Error {
    Error::new(ErrorKind::Limit, "a process has stopped without its rows")
}

impl Batch {
    fn new(rows: &Rows) -> Self {
        let text = |text: &Text| match text {
            Text::Words(words) => (false, words.clone()),
            Text::Game(game) => (true, game.to_string()),
        };
        // A table that only counts has no use for them.
        let texts = rows.texts.iter().filter(|_| !rows.is_empty()).map(text).collect();
        Self(rows.words.clone(), texts, rows.has_missing, rows.totals)
    }

    fn words(&self) -> usize {
        16 + self.0.len() + self.1.iter().map(|it| 4 + it.1.len() / 8).sum::<usize>()
    }

    fn unpacked(self, table: &Table) -> Result<Rows> {
        let Self(words, texts, has_missing, totals) = self;
        let text = |(is_game, text): (bool, String)| {
            if is_game { text.parse().map(Text::Game) } else { Ok(Text::Words(text)) }
        };
        Ok(Rows {
            words,
            texts: texts.into_iter().map(text).collect::<Result<_>>()?,
            has_missing,
            totals,
            ..table.no_rows()
        })
    }
}
