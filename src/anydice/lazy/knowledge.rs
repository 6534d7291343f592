//! What is known of a hidden pool, and how a question refines it.
//!
//! Faces are ranked from one end, and the sorted dice are cut into cells: so many dice lie among
//! these ranks. Within a cell the dice are still independent, so one binomial splits it. The cells at
//! the front can be forgotten, and that is what lets different rolls merge into one state. For a few
//! questions that will come later, what the forgotten dice add to the answer can be tallied.

use std::ops::Range;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::guess::{Habit, MOST_TALLIED};
use super::question::Question;
use super::{Halt, Meter, Step, id};
use crate::anydice::builtins::{occurrences, sorted};
use crate::anydice::operators::place;
use crate::number::signed;
use crate::odds::{Dist, Weight, binomial_weights, too_large};

/// The knowledge of a pool that nothing will read again, and of one that nothing has read yet.
pub(super) const SPENT: u32 = 0;
pub(super) const UNREAD: u32 = 1;
const STEPS_PER_BRANCH: u64 = 70;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Cell {
    start: u32,
    end: u32,
    dice: u32,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
struct Knowledge {
    /// How many dice are forgotten. Their ranks lie below `forgotten_end`.
    forgotten: u32,
    forgotten_end: u32,
    /// What they add to each of the tallied questions.
    tallies: [i64; MOST_TALLIED],
    /// None is empty.
    cells: Vec<Cell>,
    /// While a question is half answered: its number, and what the forgotten dice add to it.
    pending: Option<(u32, i64)>,
}

/// A question in terms of ranks.
enum Wants {
    /// Runs of ranks whose dice are worth the same: each run's end, and that worth.
    Faces(Vec<(u32, i64)>),
    /// Ascending places among the dice, with repeats.
    Dice(Vec<i64>),
}

struct Asked {
    wants: Wants,
    /// The rank, or the place, before which dice may be forgotten.
    horizon: u32,
    is_last: bool,
    /// Its place among the tallied questions.
    tally: Option<usize>,
    answers: Vec<i64>,
}

/// Where a state goes next.
#[derive(Clone, Copy)]
pub(super) enum Turn {
    /// `answer` is a place in the question's answers.
    Answered { answer: u32, knowledge: u32 },
    /// A cell must be split at the rank `stage` first.
    Pending { stage: u32, knowledge: u32 },
}

struct Entry {
    knowledge: Rc<Knowledge>,
    /// The latest question that was put to it, and where that led.
    opened: Option<(u32, Turn)>,
    /// Its place in `Pool::branches`, once it has been split.
    branches: Range<usize>,
}

pub(super) struct Pool {
    habit: Habit,
    dice: u32,
    /// By rank.
    faces: Vec<i64>,
    weights: Vec<f64>,
    /// The first `tallied` of them are tallied.
    questions: Vec<Asked>,
    tallied: u32,
    question_numbers: FxHashMap<(Question, bool), u32>,
    answer_places: FxHashMap<(u32, i64), u32>,
    entries: Vec<Entry>,
    numbers: FxHashMap<Rc<Knowledge>, u32>,
    branches: Vec<(Turn, f64)>,
}

impl Pool {
    pub fn new(die: &Dist, dice: u32, habit: Habit, tallied: &[Question], meter: &mut Meter) -> Step<Self> {
        meter.pay(200 + 2 * die.len() as u64, 16 * die.len() as u64)?;
        let (mut faces, mut weights) = (die.outcomes().to_vec(), die.weights().to_vec());
        if !habit.from_lowest {
            faces.reverse();
            weights.reverse();
        }
        let (question_numbers, answer_places, numbers, (questions, entries, branches)) = Default::default();
        let mut pool = Self {
            habit,
            dice,
            faces,
            weights,
            questions,
            tallied: id(tallied.len()),
            question_numbers,
            answer_places,
            entries,
            numbers,
            branches,
        };
        for question in tallied {
            pool.ask(question, false, meter)?;
        }
        pool.number(
            &Knowledge { forgotten: dice, forgotten_end: id(die.len()), ..Knowledge::default() },
            meter,
        )?;
        let cells = vec![Cell { start: 0, end: id(die.len()), dice }];
        pool.number(&Knowledge { cells, ..Knowledge::default() }, meter)?;
        Ok(pool)
    }

    /// How many kinds of knowledge there have been.
    pub fn size(&self) -> u64 {
        self.entries.len() as u64
    }

    /// A sweep keeps far fewer kinds than this, so a cautious habit that gets here is a wrong guess.
    pub fn is_bloated(&self) -> bool {
        let (dice, faces) = (u64::from(self.dice) + 1, self.faces.len() as u64);
        self.habit.is_cautious
            && self.habit.memory < u32::MAX
            && self.size() / dice / dice > 8 * faces * faces
    }

    pub fn answers(&self, question: u32) -> &[i64] {
        &self.questions[question as usize].answers
    }

    pub fn question(&self, number: u32) -> Option<Question> {
        self.question_numbers.iter().find(|(_, it)| **it == number).map(|(key, _)| key.0.clone())
    }

    /// Numbers a question. `is_last` says that nothing reads the pool after it.
    pub fn ask(&mut self, question: &Question, is_last: bool, meter: &mut Meter) -> Step<u32> {
        let key = (question.clone(), is_last);
        if let Some(&number) = self.question_numbers.get(&key) {
            return Ok(number);
        }
        let wants = match question {
            Question::Passing(operator, number) => {
                self.by_face(&|face| operator.holds(face.cmp(number)).into())
            }
            Question::Sum => self.by_face(&|face| face),
            Question::Listed(listed) => {
                let listed = sorted(listed.members(), meter.budget)?;
                self.by_face(&|face| occurrences(face, &listed))
            }
            Question::At { positions, lowest_first } => {
                let (dice, is_turned) = (self.dice as usize, *lowest_first != self.habit.from_lowest);
                let places = positions.members().iter().filter_map(|&position| place(position, dice));
                let places = places.map(|place| signed(if is_turned { dice - 1 - place } else { place }));
                Wants::Dice(sorted(&places.collect::<Vec<_>>(), meter.budget)?)
            }
        };
        let (reach, size) = match &wants {
            Wants::Faces(runs) => (runs.iter().rev().nth(1).map_or(0, |&(end, _)| end), runs.len()),
            Wants::Dice(places) => {
                (places.last().map_or(0, |&last| u32::try_from(last + 1).unwrap_or(0)), places.len())
            }
        };
        meter.pay(200 + 4 * self.faces.len() as u64, 160 + 16 * size as u64)?;
        let horizon = reach.saturating_sub(self.habit.memory);
        let first_asked = self.question_numbers.get(&(question.clone(), false)).copied();
        let tally = first_asked.or(Some(id(self.questions.len()))).filter(|&number| number < self.tallied);
        self.questions.push(Asked {
            wants,
            horizon,
            is_last,
            tally: tally.map(|number| number as usize),
            answers: Vec::new(),
        });
        Ok(*self.question_numbers.entry(key).or_insert(id(self.questions.len() - 1)))
    }

    fn by_face(&self, worth: &dyn Fn(i64) -> i64) -> Wants {
        let mut runs: Vec<(u32, i64)> = Vec::new();
        for (end, worth) in (1..).zip(self.faces.iter().map(|&face| worth(face))) {
            runs.pop_if(|run| run.1 == worth);
            runs.push((end, worth));
        }
        Wants::Faces(runs)
    }

    /// Puts a question to some knowledge. `None` if the answer has been forgotten.
    #[inline]
    pub fn open(&mut self, knowledge: u32, question: u32, meter: &mut Meter) -> Step<Option<Turn>> {
        match self.entries[knowledge as usize].opened {
            Some((latest, turn)) if latest == question => Ok(Some(turn)),
            _ => self.open_afresh(knowledge, question, meter),
        }
    }

    fn open_afresh(&mut self, number: u32, question: u32, meter: &mut Meter) -> Step<Option<Turn>> {
        let mut knowledge = Knowledge::clone(&self.entries[number as usize].knowledge);
        let past = Cell { start: 0, end: knowledge.forgotten_end, dice: knowledge.forgotten };
        let so_far = match (self.questions[question as usize].tally, self.unsettled(question, past, 0)) {
            _ if past.dice == 0 => 0,
            (Some(place), _) => knowledge.tallies[place],
            (None, Some(_)) => return Ok(None),
            (None, None) => self.add_worth(0, question, past, 0)?,
        };
        let turn = self.settle(&mut knowledge, question, so_far, meter)?;
        self.entries[number as usize].opened = Some((question, turn));
        Ok(Some(turn))
    }

    /// The ways in which pending knowledge goes on, with their chances.
    #[inline]
    pub fn split(&mut self, number: u32, meter: &mut Meter) -> Step<&[(Turn, f64)]> {
        if self.entries[number as usize].branches.is_empty() {
            let first = self.branches.len();
            self.add_branches(&self.entries[number as usize].knowledge.clone(), meter)?;
            self.entries[number as usize].branches = first..self.branches.len();
        }
        Ok(&self.branches[self.entries[number as usize].branches.clone()])
    }

    fn add_branches(&mut self, before: &Knowledge, meter: &mut Meter) -> Step<()> {
        let (question, so_far) = before.pending.ok_or(Halt::GiveUp)?;
        if self.questions[question as usize].is_last {
            return self.add_last_answers(before, question, so_far, meter);
        }
        let (at, rank) = self.first_unsettled(before, question).ok_or(Halt::GiveUp)?;
        let Cell { start, end, dice } = before.cells[at];
        meter.pay(100 + u64::from(end - start) + 8 * u64::from(dice), 32 * u64::from(dice))?;
        let [front, back] = [start..rank, rank..end].map(|ranks| f64::total(&self.weights[wide(ranks)]));
        let chances = binomial_weights(dice as usize, &if front + back > 0.0 { front } else { 1.0 }, &back);
        let mut after = Knowledge::default();
        for (ahead, chance) in (0..).zip(chances) {
            let halves =
                [Cell { start, end: rank, dice: ahead }, Cell { start: rank, end, dice: dice - ahead }];
            (after.forgotten, after.forgotten_end, after.tallies) =
                (before.forgotten, before.forgotten_end, before.tallies);
            after.cells.clear();
            after.cells.extend_from_slice(&before.cells[..at]);
            after.cells.extend(halves.into_iter().filter(|half| half.dice > 0));
            after.cells.extend_from_slice(&before.cells[at + 1..]);
            let turn = self.settle(&mut after, question, so_far, meter)?;
            self.branches.push((turn, chance));
        }
        Ok(())
    }

    /// With nothing to remember, the cells need no splitting: their worths are independent rolls.
    fn add_last_answers(
        &mut self,
        before: &Knowledge,
        question: u32,
        so_far: i64,
        meter: &mut Meter,
    ) -> Step<()> {
        let (mut total, mut first, budget) = (Dist::constant(so_far), before.forgotten, meter.budget);
        for &cell in &before.cells {
            let ranks = wide(cell.start..cell.end);
            let die = |worth: &dyn Fn(usize) -> i64| {
                Dist::from_pairs(ranks.clone().map(|rank| (worth(rank), self.weights[rank])).collect())
                    .normalised()
            };
            let part = match &self.questions[question as usize].wants {
                _ if self.unsettled(question, cell, first).is_none() => {
                    Dist::constant(self.add_worth(0, question, cell, first)?)
                }
                Wants::Faces(runs) => {
                    die(&|rank| run_at(runs, id(rank)).1).repeated(cell.dice.into(), budget)?
                }
                Wants::Dice(places) => {
                    let times = (first..first + cell.dice).map(|place| occurrences(place.into(), places));
                    let mut times: Vec<i64> = times.collect();
                    if self.habit.from_lowest {
                        times.reverse();
                    }
                    die(&|rank| self.faces[rank]).keep_each(&times, budget)?
                }
            };
            meter.pay(400 + 20 * ranks.len() as u64 + 10 * u64::from(cell.dice), 0)?;
            total = total.plus(&part, budget)?;
            first += cell.dice;
        }
        meter.pay(20 * total.len() as u64, 32 * total.len() as u64)?;
        for (answer, &chance) in total.iter() {
            let answer = self.answer_place(question, answer, meter)?;
            self.branches.push((Turn::Answered { answer, knowledge: SPENT }, chance));
        }
        Ok(())
    }

    /// The rank at which a cell must be split before its worth is known. `first` is its first die's place.
    fn unsettled(&self, question: u32, cell: Cell, first: u32) -> Option<u32> {
        match &self.questions[question as usize].wants {
            Wants::Faces(runs) => Some(run_at(runs, cell.start).0).filter(|&end| end < cell.end),
            Wants::Dice(_) if cell.end - cell.start <= 1 => None,
            Wants::Dice(places) => {
                let offset = within(places, first, cell.dice).first()? - i64::from(first);
                let from_behind = self.habit.is_cautious && 2 * offset >= cell.dice.into();
                Some(if from_behind { cell.end - 1 } else { cell.start + 1 })
            }
        }
    }

    fn first_unsettled(&self, knowledge: &Knowledge, question: u32) -> Option<(usize, u32)> {
        let mut next = knowledge.forgotten;
        knowledge.cells.iter().enumerate().find_map(|(at, &cell)| {
            next += cell.dice;
            Some((at, self.unsettled(question, cell, next - cell.dice)?))
        })
    }

    /// `sum` plus the worth of a cell that is settled.
    fn add_worth(&self, sum: i64, question: u32, cell: Cell, first: u32) -> Step<i64> {
        let worth = match &self.questions[question as usize].wants {
            Wants::Faces(runs) => run_at(runs, cell.start).1.checked_mul(cell.dice.into()),
            Wants::Dice(places) => {
                self.faces[cell.start as usize].checked_mul(signed(within(places, first, cell.dice).len()))
            }
        };
        Ok(worth.and_then(|worth| sum.checked_add(worth)).ok_or_else(too_large)?)
    }

    fn settle(
        &mut self,
        knowledge: &mut Knowledge,
        question: u32,
        so_far: i64,
        meter: &mut Meter,
    ) -> Step<Turn> {
        meter.pay(STEPS_PER_BRANCH + 8 * knowledge.cells.len() as u64, 0)?;
        let mut sum = self.forget(knowledge, question, so_far)?;
        if let Some((_, stage)) = self.first_unsettled(knowledge, question) {
            knowledge.pending = Some((question, sum));
            return Ok(Turn::Pending { stage, knowledge: self.number(knowledge, meter)? });
        }
        let mut first = knowledge.forgotten;
        for &cell in &knowledge.cells {
            sum = self.add_worth(sum, question, cell, first)?;
            first += cell.dice;
        }
        knowledge.pending = None;
        let knowledge =
            if self.questions[question as usize].is_last { SPENT } else { self.number(knowledge, meter)? };
        Ok(Turn::Answered { answer: self.answer_place(question, sum, meter)?, knowledge })
    }

    /// Forgets the settled dice before the question's horizon, and adds their worth to `sum`.
    fn forget(&self, knowledge: &mut Knowledge, question: u32, mut sum: i64) -> Step<i64> {
        let Asked { ref wants, horizon, .. } = self.questions[question as usize];
        let (is_cautious, mut emptied) = (self.habit.is_cautious, 0);
        for cell in &mut knowledge.cells {
            let (has_one_face, room) =
                (cell.end - cell.start == 1, horizon.saturating_sub(knowledge.forgotten));
            let dice = match wants {
                _ if is_cautious && !has_one_face => break,
                Wants::Faces(_) if cell.end <= horizon => cell.dice,
                Wants::Dice(_) if room >= cell.dice || (has_one_face && !is_cautious) => room.min(cell.dice),
                _ => break,
            };
            let (gone, first) = (Cell { dice, ..*cell }, knowledge.forgotten);
            let is_unsettled = |question| self.unsettled(question, *cell, first).is_some();
            if dice == 0 || is_unsettled(question) || (0..self.tallied).any(is_unsettled) {
                break;
            }
            sum = self.add_worth(sum, question, gone, first)?;
            for (tallied, tally) in (0..self.tallied).zip(&mut knowledge.tallies) {
                *tally = self.add_worth(*tally, tallied, gone, first)?;
            }
            knowledge.forgotten += dice;
            knowledge.forgotten_end = knowledge.forgotten_end.max(cell.end);
            cell.dice -= dice;
            emptied += usize::from(cell.dice == 0);
        }
        knowledge.cells.drain(..emptied);
        if knowledge.forgotten > 0 {
            // Where the forgotten dice ended would itself tell rolls apart.
            let front = knowledge.cells.first().map_or(id(self.faces.len()), |cell| cell.start);
            let front = if matches!(wants, Wants::Faces(_)) { front.min(horizon) } else { front };
            knowledge.forgotten_end = knowledge.forgotten_end.max(front);
        }
        Ok(sum)
    }

    fn number(&mut self, knowledge: &Knowledge, meter: &mut Meter) -> Step<u32> {
        if let Some(&number) = self.numbers.get(knowledge) {
            return Ok(number);
        }
        meter.pay(120, 200 + 12 * knowledge.cells.len() as u64)?;
        let (number, knowledge) = (id(self.entries.len()), Rc::new(knowledge.clone()));
        self.numbers.insert(knowledge.clone(), number);
        self.entries.push(Entry { knowledge, opened: None, branches: 0..0 });
        Ok(number)
    }

    fn answer_place(&mut self, question: u32, answer: i64, meter: &mut Meter) -> Step<u32> {
        let answers = &mut self.questions[question as usize].answers;
        let place = *self.answer_places.entry((question, answer)).or_insert(id(answers.len()));
        if place as usize == answers.len() {
            answers.push(answer);
            meter.pay(20, 80)?;
        }
        Ok(place)
    }
}

fn wide(ranks: Range<u32>) -> Range<usize> {
    ranks.start as usize..ranks.end as usize
}

fn run_at(runs: &[(u32, i64)], rank: u32) -> (u32, i64) {
    runs[runs.partition_point(|&(end, _)| end <= rank)]
}

/// Those of the ascending `places` that fall on `dice` dice from the place `first` on.
fn within(places: &[i64], first: u32, dice: u32) -> &[i64] {
    let before = |end: u32| places.partition_point(|&place| place < end.into());
    &places[before(first)..before(first + dice)]
}
