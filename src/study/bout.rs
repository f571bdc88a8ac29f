//! A game or a match in play.

use hashbrown::HashMap;
use serde::Serialize;

use super::analyst::Analyst;
use super::{Question, Rating, Turn, View, matches, opponent};
use crate::base::{Error, Result};
use crate::game::{Outcome, Play, Player};
use crate::solve::matches::{Decide, Match, Round, Winner};

/// A round is drawn when a position and its mover come so often. It stands for endless play.
const REPETITIONS: u32 = 3;

/// A game or a match in play, which knows the best move for either side.
///
/// ```
/// use bouton::study::{Analyst, Bout};
/// use bouton::{Budget, Definition, Match, Play, Winner};
///
/// let budget = Budget::default();
/// let trie = Analyst::new(&Definition::open("trie", &budget)?.load(&budget)?, &budget);
/// let mut bout = Bout::new(vec![trie], &[], &[Play::Normal], Match::of(3))?;
/// while bout.record().winner.is_none() {
///     match bout.best()? {
///         Some(best) => bout.make(best)?,
///         None => bout.next_round()?,
///     }
/// }
/// assert_eq!(bout.record().winner, Some(Winner::First));
/// # Ok::<(), bouton::Error>(())
/// ```
pub struct Bout {
    analysts: Vec<Analyst>,
    at: Vec<String>,
    plays: Vec<Play>,
    /// The rounds up to where they repeat, once a move has needed them.
    schedule: Option<Vec<Round>>,
    record: Record,
    view: View,
    /// How often each position of this round has come.
    seen: HashMap<(String, Player), u32>,
}

/// What has been played.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Record {
    /// Who has taken the match, once it is over.
    pub winner: Option<Winner>,
    /// Its rules.
    #[serde(flatten)]
    pub rules: Match,
    /// The rounds so far, the last of which is at hand.
    pub played: Vec<PlayedRound>,
}

/// One round of a [`Record`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct PlayedRound {
    /// The game's title.
    pub game: String,
    /// The convention.
    pub play: Play,
    /// The position at which it began.
    pub from: String,
    /// Who moved there.
    pub starter: Player,
    /// The moves.
    pub moves: Vec<Turn>,
    /// Left's points and Right's.
    pub points: [i128; 2],
    /// The result for the starter, once it is over.
    pub result: Option<Outcome>,
    /// The points of each move.
    #[serde(skip)]
    scores: Vec<i64>,
}

/// All that perfect play knows at a turn.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hints {
    /// The moves, for one who wants to win the round.
    pub winning: Rating,
    /// Before the last round, the same for one who wants to lose it: a `Win` here is a round thrown.
    pub throwing: Option<Rating>,
    /// Before the last round, the mover's margin in the match after each result of this one.
    pub stakes: Option<[(Outcome, i64); 3]>,
    /// The place of the best move for the match.
    pub best: Option<usize>,
}

impl Bout {
    /// Begins a match. The games and conventions each repeat round by round, and every round begins at the
    /// game's start or at the sum of `at`.
    pub fn new(
        mut games: Vec<Analyst>,
        at: &[String],
        plays: &[Play],
        rules: Match,
    ) -> Result<Self> {
        games.truncate(matches::period(games.len(), plays.len(), rules)?);
        let question = Question { at: at.to_vec(), first: rules.first, ..Question::default() };
        // A slip is told now, and not when its round comes.
        let views = games.iter_mut().map(|it| it.view(&question)).collect::<Result<Vec<_>>>();
        for game in games.iter_mut().filter(|_| rules.rounds > 1) {
            if !game.with(at, |sitting, _| Ok(sitting.desk.traits().always_known()))? {
                game.round(at)?;
            }
        }
        let mut bout = Self {
            view: views?.swap_remove(0),
            analysts: games,
            at: question.at,
            plays: plays.to_vec(),
            schedule: None,
            record: Record { winner: None, rules, played: Vec::new() },
            seen: HashMap::new(),
        };
        bout.begin_round();
        Ok(bout)
    }

    /// The position at hand.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// What has been played.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// The round at hand.
    pub fn round(&self) -> &PlayedRound {
        &self.record.played[self.number()]
    }

    /// The place of the best move for the match, unless the round is over.
    pub fn best(&mut self) -> Result<Option<usize>> {
        if self.round().result.is_some() {
            return Ok(None);
        }
        let (stakes, question) = (self.stakes()?, self.question());
        let lead = self.round().lead(Player::Left);
        opponent::best(self.analyst(self.number()), &question, lead, stakes)
    }

    /// The result of every move.
    pub fn hints(&mut self) -> Result<Hints> {
        let (stakes, mut question) = (self.stakes()?, self.question());
        let lead = self.round().lead(self.view.mover);
        let winning = self.analyst(self.number()).rate(&question)?.with_lead(lead);
        question.play = Some(winning.play.opposite());
        let throwing = stakes.map(|_| self.analyst(self.number()).rate(&question)).transpose()?;
        let throwing = throwing.map(|it| it.with_lead(lead));
        let best = if stakes.is_some() { self.best()? } else { winning.best };
        let ahead = match self.record.rules.decide {
            Decide::Last => 0,
            Decide::Most => self.record.ahead(self.view.mover),
        };
        let stakes = stakes.map(|it| it.map(|(result, pay)| (result, pay + ahead)));
        Ok(Hints { winning, throwing, stakes, best })
    }

    /// Makes the move at this place of the [view](Self::view).
    pub fn make(&mut self, place: usize) -> Result<()> {
        let choice = self.view.moves.get(place).filter(|_| self.round().result.is_none());
        let choice = choice.ok_or_else(|| Error::input("there is no such move"))?.clone();
        let (by, number) = (self.view.mover, self.number());
        self.analysts[0].budget().claim(size_of::<Turn>() + 3 * choice.made.to.len())?;
        self.view = self.view_of(number, vec![choice.made.to.clone()], choice.next(by))?;
        let round = &mut self.record.played[number];
        round.points[by as usize] += i128::from(choice.score);
        round.scores.push(choice.score);
        round.moves.push(Turn { by, made: choice.made });
        self.arrive();
        Ok(())
    }

    /// Begins the next round, if this one is over and the match is not.
    pub fn next_round(&mut self) -> Result<()> {
        if let (Some(result), None) = (self.round().result, self.record.winner) {
            let starter = self.record.rules.next.starter(self.round().starter, result);
            self.analysts[0].budget().claim(size_of::<PlayedRound>())?;
            self.view = self.view_of(self.number() + 1, self.at.clone(), starter)?;
            self.begin_round();
        }
        Ok(())
    }

    /// Takes back the last move of one of `players`, and all since. It gives that move, if there is one.
    pub fn undo(&mut self, players: &[Player]) -> Result<Option<Turn>> {
        let last = self.record.played.iter().enumerate().rev().find_map(|(number, round)| {
            Some((number, round.moves.iter().rposition(|it| players.contains(&it.by))?))
        });
        let Some((number, kept)) = last else { return Ok(None) };
        let mut round = self.record.played[number].clone();
        let undone = round.moves[kept].clone();
        let positions = [&round.from].into_iter().chain(round.moves.iter().map(|it| &it.made.to));
        let nodes: Vec<_> = positions.cloned().zip(round.moves.iter().map(|it| it.by)).collect();
        self.view = self.view_of(number, vec![nodes[kept].0.clone()], undone.by)?;

        for (turn, score) in round.moves.drain(kept..).zip(round.scores.drain(kept..)) {
            round.points[turn.by as usize] -= i128::from(score);
        }
        self.record.played.splice(number.., [round]);
        self.seen.clear();
        nodes.into_iter().take(kept).for_each(|node| *self.seen.entry(node).or_default() += 1);
        self.arrive();
        Ok(Some(undone))
    }

    /// The round at hand, counted from 0.
    fn number(&self) -> usize {
        self.record.played.len() - 1
    }

    fn is_last_round(&self) -> bool {
        self.record.played.len() as u64 == self.record.rules.rounds
    }

    fn analyst(&mut self, round: usize) -> &mut Analyst {
        let place = round % self.analysts.len();
        &mut self.analysts[place]
    }

    fn view_of(&mut self, round: usize, at: Vec<String>, first: Player) -> Result<View> {
        self.analyst(round).view(&Question { at, first, ..Question::default() })
    }

    fn question(&self) -> Question {
        let at = vec![self.view.subject.position.clone()];
        Question { at, first: self.view.mover, play: Some(self.round().play), moves: false }
    }

    fn begin_round(&mut self) {
        self.record.played.push(PlayedRound {
            game: self.view.subject.game.clone(),
            play: self.plays[self.record.played.len() % self.plays.len()],
            from: self.view.subject.position.clone(),
            starter: self.view.mover,
            moves: Vec::new(),
            points: [0, 0],
            result: None,
            scores: Vec::new(),
        });
        self.seen.clear();
        self.arrive();
    }

    /// Sees whether the position at hand ends the round, and the match.
    fn arrive(&mut self) {
        let (mover, number) = (self.view.mover, self.number());
        let seen = self.seen.entry((self.view.subject.position.clone(), mover)).or_default();
        *seen += 1;
        let (seen, round) = (*seen, &mut self.record.played[number]);
        let result = match self.view.ended {
            Some(_) if self.view.scoring => {
                Some(Outcome::of_margin(round.lead(mover).cmp(&0) as i64))
            }
            None if seen >= REPETITIONS => Some(Outcome::Draw),
            ended => ended,
        };
        let result = result.map(|it| it.under(round.play));
        round.result = result.map(|it| if mover == round.starter { it } else { it.reversed() });
        if seen > 1 {
            self.analyst(number).note_repetition();
        }
        self.record.winner = result.filter(|_| self.is_last_round()).map(|_| self.record.leader());
    }

    /// What each result of this round makes the rest of the match worth to the mover, unless it is the last.
    fn stakes(&mut self) -> Result<Option<[(Outcome, i64); 3]>> {
        if self.is_last_round() {
            return Ok(None);
        }
        let (rules, round) = (self.record.rules, (self.number() as u64, self.round().starter));
        let schedule = match &mut self.schedule {
            Some(schedule) => schedule,
            none => {
                let period = matches::period(self.analysts.len(), self.plays.len(), rules)?;
                let games = self.analysts.iter_mut().map(|it| Ok(it.round(&self.at)?.1));
                let games = games.collect::<Result<Vec<_>>>()?;
                let turns = games.iter().cycle().zip(self.plays.iter().cycle()).take(period);
                none.insert(turns.map(|(round, &play)| round.under(play)).collect())
            }
        };
        Ok(Some(rules.stakes(schedule, round, self.view.mover)))
    }
}

impl PlayedRound {
    fn lead(&self, player: Player) -> i128 {
        self.points[player as usize] - self.points[player.opponent() as usize]
    }

    /// Who has won it, if anyone has.
    pub fn winner(&self) -> Option<Player> {
        match self.result? {
            Outcome::Win => Some(self.starter),
            Outcome::Lose => Some(self.starter.opponent()),
            Outcome::Draw | Outcome::Unknown => None,
        }
    }
}

impl Record {
    /// How many rounds a player has won.
    pub fn wins(&self, player: Player) -> i64 {
        self.played.iter().map(|it| i64::from(it.winner() == Some(player))).sum()
    }

    fn ahead(&self, player: Player) -> i64 {
        self.wins(player) - self.wins(player.opponent())
    }

    fn leader(&self) -> Winner {
        let first = self.rules.first;
        let last = self.played.last().and_then(PlayedRound::winner);
        let margin = match self.rules.decide {
            Decide::Most => self.ahead(first),
            Decide::Last => last.map_or(0, |it| if it == first { 1 } else { -1 }),
        };
        Winner::of_margin(margin)
    }
}
