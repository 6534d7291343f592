//! Sequences built from hidden pools, such as `[sort {A, B}]`. A question about one becomes questions
//! about its parts.

use std::rc::Rc;

use super::knowledge::Question;
use super::reading::Reader;
use super::{Halt, Step};
use crate::anydice::builtins::sorted;
use crate::anydice::code::{Binary, Part};
use crate::anydice::operators::place;
use crate::anydice::value::{Joined, Value};
use crate::number::{index, signed};
use crate::odds::too_large;

const MOST_PARTS: usize = 8;
/// Answers to one op don't merge, so a long run of them is no better than listing.
const MOST_MEMBERS_READ: usize = 16;

fn joined(parts: Vec<Value>, lowest_first: Option<bool>) -> Value {
    Value::Joined(Rc::new(Joined { parts, lowest_first }))
}

impl Reader<'_, '_> {
    pub(super) fn join(&self, parts: &[Part]) -> Step<Value> {
        let mut flat = Vec::new();
        for part in parts {
            match &self.machine.slots[part.first] {
                _ if part.last.or(part.times).is_some() || flat.len() >= MOST_PARTS => {
                    return Err(Halt::GiveUp);
                }
                Value::Joined(inner) if inner.lowest_first.is_none() => flat.extend_from_slice(&inner.parts),
                Value::Joined(_) | Value::Pool(..) => return Err(Halt::GiveUp),
                simple => flat.push(simple.clone()),
            }
        }
        Ok(joined(flat, None))
    }

    /// `[sort …]`, or else `[reverse …]`.
    pub(super) fn reordered(&self, list: &Joined, sorts: bool) -> Step<Value> {
        let lowest_first = match list.lowest_first {
            _ if sorts => self.machine.calculator.lowest_first,
            Some(lowest_first) => !lowest_first,
            None => return Err(Halt::GiveUp),
        };
        Ok(joined(list.parts.clone(), Some(lowest_first)))
    }

    pub(super) fn ask_joined(&mut self, list: &Joined, question: &Question) -> Step<i64> {
        let mut terms = Vec::new();
        match (question, list.lowest_first) {
            (Question::At { positions, .. }, _) if positions.members().len() > MOST_MEMBERS_READ => {
                return Err(Halt::GiveUp);
            }
            (Question::At { positions, .. }, Some(lowest_first)) => {
                terms = self.sorted_members(list, positions.members(), lowest_first)?;
            }
            (Question::At { positions, .. }, None) => {
                for mut position in positions.members().iter().copied() {
                    for part in &list.parts {
                        if (1..=self.length(part)).contains(&position) {
                            terms.push(if matches!(part, Value::Number(_)) {
                                part.total()?
                            } else {
                                self.member(part, position)?
                            });
                        }
                        position = position.saturating_sub(self.length(part));
                    }
                }
            }
            _ => {
                for part in &list.parts {
                    terms.push(self.ask_part(part, question)?);
                }
            }
        }
        Ok(terms.into_iter().try_fold(0, i64::checked_add).ok_or_else(too_large)?)
    }

    /// A count or a sum.
    fn ask_part(&mut self, part: &Value, question: &Question) -> Step<i64> {
        if part.is_hidden() {
            return self.ask(part, question.clone(), false);
        }
        self.machine.calculator.budget.spend(part.members().len() as u64)?;
        Ok(match question {
            Question::Passing(operator, number) => Binary::passing(*operator, part.members(), *number),
            Question::Listed(listed) => self.machine.calculator.count(listed, part)?,
            _ => part.total()?,
        })
    }

    /// Merges the parts from the nearer end, and reads no die before it is needed.
    fn sorted_members(&mut self, list: &Joined, positions: &[i64], lowest_first: bool) -> Step<Vec<i64>> {
        let length = index(list.parts.iter().map(|part| self.length(part)).sum());
        let mut places: Vec<usize> =
            positions.iter().filter_map(|&position| place(position, length)).collect();
        let (Some(&first), Some(&last)) = (places.iter().min(), places.iter().max()) else {
            return Ok(Vec::new());
        };
        let from_behind = length - first <= last;
        if from_behind {
            places.iter_mut().for_each(|place| *place = length - 1 - *place);
        }
        let (needed, from_lowest) = ((last + 1).min(length - first), lowest_first != from_behind);
        if needed > MOST_MEMBERS_READ {
            return Err(Halt::GiveUp);
        }
        // For each part: how many members have been read, and the latest unless it has been merged.
        let (mut heads, mut merged) = (vec![(0, None); list.parts.len()], Vec::with_capacity(needed));
        while merged.len() < needed {
            for (part, (read, head)) in list.parts.iter().zip(&mut heads) {
                if head.is_none() && signed(*read) < self.length(part) {
                    *head = Some(self.ranked(part, *read, from_lowest)?);
                    *read += 1;
                }
            }
            let waiting = heads.iter_mut().map(|(_, head)| head).filter(|head| head.is_some());
            let next = if from_lowest { waiting.min() } else { waiting.max() };
            merged.push(next.and_then(Option::take).ok_or(Halt::GiveUp)?);
        }
        Ok(places.into_iter().map(|place| merged[place]).collect())
    }

    fn ranked(&mut self, part: &Value, rank: usize, lowest_first: bool) -> Step<i64> {
        if part.is_hidden() {
            return self.ask(
                part,
                Question::At { positions: Value::Number(signed(rank) + 1), lowest_first },
                false,
            );
        }
        let members = sorted(part.members(), self.machine.calculator.budget)?;
        Ok(members[if lowest_first { rank } else { members.len() - 1 - rank }])
    }
}
