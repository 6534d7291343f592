//! Expressions. Each gives the slot that will hold its value.

use super::Parser;
use crate::anydice::code::{Binary, Op, Part, Slot, Unary};
use crate::anydice::lexer::{Kind, Token};
use crate::anydice::operators::sequence;
use crate::anydice::value::Value;
use crate::budget::Budget;
use crate::diagnostic::Result;
use crate::odds::too_large;

/// What a sequence of constants may cost, for each of its parts, to be built while compiling.
const FOLDING_STEPS: u64 = 40;

/// An operator and how tightly it binds.
fn binary(kind: Kind) -> Option<(Binary, u8)> {
    let Kind::Sign(sign) = kind else { return (kind == Kind::Dice).then_some((Binary::Roll, 7)) };
    Some(match sign {
        '@' => (Binary::At, 6),
        '^' => (Binary::Power, 5),
        '*' => (Binary::Times, 4),
        '/' => (Binary::Over, 4),
        '+' => (Binary::Plus, 3),
        '-' => (Binary::Minus, 3),
        '=' => (Binary::Equal, 2),
        '≠' => (Binary::Unequal, 2),
        '<' => (Binary::Less, 2),
        '≤' => (Binary::AtMost, 2),
        '>' => (Binary::Greater, 2),
        '≥' => (Binary::AtLeast, 2),
        '&' => (Binary::And, 1),
        '|' => (Binary::Or, 1),
        _ => return None,
    })
}

impl Parser<'_> {
    pub(super) fn expression(&mut self) -> Result<Slot> {
        self.tighter_than(0)
    }

    fn tighter_than(&mut self, floor: u8) -> Result<Slot> {
        self.descend()?;
        let (start, scratch_used) = (self.peek().span, self.scratch_used);
        let mut left = self.operand()?;
        while let Some((operator, tightness)) = binary(self.peek().kind).filter(|found| found.1 > floor) {
            self.take();
            let right = self.tighter_than(tightness)?;
            let to = self.result_slot(scratch_used);
            self.emit(Op::Binary { operator, to, left, right }, self.since(start));
            left = to;
        }
        self.nesting -= 1;
        Ok(left)
    }

    /// Frees the scratch slots taken since there were `scratch_used`, and takes one for the result.
    fn result_slot(&mut self, scratch_used: usize) -> Slot {
        self.scratch_used = scratch_used;
        self.scratch_slot()
    }

    fn operand(&mut self) -> Result<Slot> {
        let token = self.peek();
        let parse = match token.kind {
            Kind::Number => Self::number,
            Kind::Variable => |parser: &mut Self, token| Ok(parser.variable(token)),
            Kind::Dice | Kind::Sign('#' | '-' | '+' | '!') => Self::prefixed,
            Kind::Sign('(') => |parser: &mut Self, opening| {
                let inside = parser.expression()?;
                parser.close(')', opening).map(|()| inside)
            },
            Kind::Sign('{') => Self::sequence,
            Kind::Sign('[') => Self::call,
            _ => return Err(self.not_a_value()),
        };
        self.take();
        parse(self, token)
    }

    fn number(&mut self, token: Token) -> Result<Slot> {
        let digits = self.source(token);
        let number = digits.parse().map_err(|_| too_large().at(token.span))?;
        Ok(self.shared_slot(digits, Value::Number(number)))
    }

    fn prefixed(&mut self, sign: Token) -> Result<Slot> {
        let scratch_used = self.scratch_used;
        let from = self.tighter_than(u8::MAX)?;
        let operator = match (sign.kind, &self.program.slots[from]) {
            (Kind::Sign('+'), _) => return Ok(from),
            (Kind::Sign('-'), &Value::Number(number)) => return Ok(self.new_slot(Value::Number(-number))),
            (Kind::Sign('-'), _) => Some(Unary::Negate),
            (Kind::Sign('!'), _) => Some(Unary::Not),
            (Kind::Sign('#'), _) => Some(Unary::Length),
            _ => None,
        };
        let to = self.result_slot(scratch_used);
        let op = match operator {
            Some(operator) => Op::Unary { operator, to, from },
            None => {
                let left = self.shared_slot("1", Value::Number(1));
                Op::Binary { operator: Binary::Roll, to, left, right: from }
            }
        };
        self.emit(op, self.since(sign.span));
        Ok(to)
    }

    fn sequence(&mut self, opening: Token) -> Result<Slot> {
        let (mut parts, scratch_used) = (Vec::new(), self.scratch_used);
        while !matches!(self.peek().kind, Kind::Sign('}') | Kind::End) {
            let first = self.expression()?;
            let has_dots = self.peek().kind == Kind::Sign('.') && self.ahead(1).kind == Kind::Sign('.');
            self.at += 2 * usize::from(has_dots);
            let last = if has_dots || self.eat('…') { Some(self.expression()?) } else { None };
            let times = if self.eat(':') { Some(self.expression()?) } else { None };
            parts.push(Part { first, last, times });
            if !self.eat(',') {
                break;
            }
        }
        self.close('}', opening)?;
        let allowance = Budget::new(FOLDING_STEPS * parts.len() as u64);
        let is_number = |slot: Slot| matches!(self.program.slots[slot], Value::Number(_));
        let is_constant = |part: &Part| {
            is_number(part.first) && part.last.is_none_or(is_number) && part.times.is_none_or(is_number)
        };
        if parts.iter().all(is_constant)
            && let Ok(constant) = sequence(&parts, &self.program.slots, &allowance)
        {
            return Ok(self.new_slot(constant));
        }
        let to = self.result_slot(scratch_used);
        self.emit(Op::Sequence { to, parts }, self.since(opening.span));
        Ok(to)
    }

    fn call(&mut self, opening: Token) -> Result<Slot> {
        let (mut words, mut arguments, scratch_used) = (Vec::new(), Vec::new(), self.scratch_used);
        while !self.eat(']') {
            let token = self.peek();
            match token.kind {
                Kind::Word => {
                    self.take();
                    words.push(self.source(token));
                }
                Kind::End | Kind::Text { .. } | Kind::Sign(')' | '}' | ':' | ',') => {
                    return Err(self.unclosed(']', opening));
                }
                _ => {
                    arguments.push(self.expression()?);
                    words.push("?");
                }
            }
        }
        let (name, to) = (self.name(&words), self.result_slot(scratch_used));
        self.emit(Op::Call { to, name, arguments }, self.since(opening.span));
        Ok(to)
    }
}
