//! Compiles a program in one pass.
//!
//! ```text
//! statement  = VARIABLE ":" expression | "output" expression ["named" TEXT] | "result" ":" expression
//!            | "if" expression block {"else" "if" expression block} ["else" block]
//!            | "loop" VARIABLE "over" expression block | "set" TEXT "to" (TEXT | expression)
//!            | "function" ":" {WORD | VARIABLE [":" ("n" | "s" | "d" | "?")]} block
//! block      = "{" {statement} "}"
//! expression = operand {OPERATOR operand}
//! operand    = ("#" | "-" | "+" | "!" | "d") operand | NUMBER | VARIABLE | "(" expression ")"
//!            | "{" [part {"," part}] "}" | "[" {WORD | expression} "]"
//! part       = expression [".." expression] [":" expression]
//! ```

mod expression;
mod mistakes;

use rustc_hash::FxHashMap;

use super::code::{Choice, Function, Op, Piece, Program, Slot, Takes};
use super::lexer::{Kind, Token, significant};
use super::sliders::find_sliders;
use super::value::Value;
use crate::diagnostic::{Diagnostic, Result, Span};

/// The parser recurses once for each level, and nothing else in the language recurses natively.
const DEEPEST_NESTING: usize = 200;

pub(super) fn compile(text: &str) -> Result<Program> {
    let mut tokens = significant(text);
    mistakes::check_closed(&tokens)?;
    let sliders = find_sliders(text, &tokens).iter().map(|slider| slider.start).collect();
    let end = tokens.last().map_or(0, |token| token.span.end);
    tokens.push(Token { kind: Kind::End, span: Span::new(end, end) });
    let program = Program {
        ops: Vec::with_capacity(tokens.len() / 2),
        spans: Vec::with_capacity(tokens.len() / 2),
        ..Program::default()
    };
    let mut parser = Parser { text, tokens, sliders, program, ..Parser::default() };
    while parser.peek().kind != Kind::End {
        parser.statement()?;
    }
    parser.emit(Op::End, Span::new(end, end));
    Ok(parser.program)
}

#[derive(Default)]
struct Parser<'a> {
    text: &'a str,
    tokens: Vec<Token>,
    at: usize,
    nesting: usize,
    program: Program,
    /// The slots of variables and of numbers, by their text.
    slots: FxHashMap<&'a str, Slot>,
    names: FxHashMap<String, usize>,
    /// The slots for intermediate results, which are used like a stack.
    scratch: Vec<Slot>,
    scratch_used: usize,
    sliders: Vec<usize>,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token {
        self.ahead(0)
    }

    fn ahead(&self, by: usize) -> Token {
        self.tokens[(self.at + by).min(self.tokens.len() - 1)]
    }

    fn take(&mut self) -> Token {
        let token = self.peek();
        self.at += usize::from(token.kind != Kind::End);
        token
    }

    fn source(&self, token: Token) -> &'a str {
        &self.text[token.span.start..token.span.end]
    }

    /// From `start` to the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.at.saturating_sub(1)].span)
    }

    fn eat(&mut self, sign: char) -> bool {
        let is_there = self.peek().kind == Kind::Sign(sign);
        self.at += usize::from(is_there);
        is_there
    }

    fn eat_word(&mut self, word: &str) -> bool {
        let is_there = self.source(self.peek()) == word;
        self.at += usize::from(is_there);
        is_there
    }

    fn close(&mut self, sign: char, opening: Token) -> Result<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.unclosed(sign, opening)) }
    }

    fn descend(&mut self) -> Result<()> {
        self.nesting += 1;
        if self.nesting <= DEEPEST_NESTING {
            return Ok(());
        }
        Err(Diagnostic::new(format!("This is nested deeper than the limit of {DEEPEST_NESTING} levels."))
            .hint("Put some of it in a variable or a function.")
            .at(self.peek().span))
    }

    fn emit(&mut self, op: Op, span: Span) -> usize {
        self.program.ops.push(op);
        self.program.spans.push(span);
        self.program.ops.len() - 1
    }

    /// Makes the jump at `place` lead to the next op to be emitted.
    fn land(&mut self, place: usize) {
        let here = self.program.ops.len();
        if let Op::Jump { target } | Op::Unless { target, .. } | Op::Next { target, .. } =
            &mut self.program.ops[place]
        {
            *target = here;
        }
    }

    fn new_slot(&mut self, value: Value) -> Slot {
        self.program.slots.push(value);
        self.program.variables.push(String::new());
        self.program.slots.len() - 1
    }

    fn shared_slot(&mut self, text: &'a str, value: Value) -> Slot {
        if let Some(&slot) = self.slots.get(text) {
            return slot;
        }
        let is_variable = value == Value::Unset;
        let slot = self.new_slot(value);
        if is_variable {
            text.clone_into(&mut self.program.variables[slot]);
        }
        self.slots.insert(text, slot);
        slot
    }

    fn variable(&mut self, token: Token) -> Slot {
        self.shared_slot(self.source(token), Value::Unset)
    }

    fn scratch_slot(&mut self) -> Slot {
        if self.scratch_used == self.scratch.len() {
            let slot = self.new_slot(Value::Unset);
            self.scratch.push(slot);
        }
        self.scratch_used += 1;
        self.scratch[self.scratch_used - 1]
    }

    fn name(&mut self, words: &[&str]) -> usize {
        let names = &mut self.program.names;
        *self.names.entry(words.join(" ")).or_insert_with_key(|name| {
            names.push(name.clone());
            names.len() - 1
        })
    }

    fn statement(&mut self) -> Result<()> {
        let (first, scratch_used) = (self.peek(), self.scratch_used);
        let parse = match (first.kind, self.source(first)) {
            (Kind::Variable, _) if self.ahead(1).kind == Kind::Sign(':') => Self::assignment,
            (_, "output") => Self::output,
            (_, "result") => Self::result,
            (_, "if") => Self::branches,
            (_, "loop") => Self::repetition,
            (_, "set") => Self::setting,
            (_, "function") => Self::function,
            _ => return Err(self.not_a_statement()),
        };
        self.take();
        parse(self, first)?;
        self.scratch_used = scratch_used;
        Ok(())
    }

    fn block(&mut self) -> Result<()> {
        let opening = self.peek();
        if !self.eat('{') {
            return Err(self.expected("“{”", "Put the statements between { and }."));
        }
        self.descend()?;
        while !matches!(self.peek().kind, Kind::Sign('}') | Kind::End) {
            self.statement()?;
        }
        self.nesting -= 1;
        self.close('}', opening)
    }

    fn assignment(&mut self, name: Token) -> Result<()> {
        self.take();
        let to = self.variable(name);
        if self.sliders.binary_search(&name.span.start).is_ok() {
            let constant = self.expression()?;
            let from = self.new_slot(self.program.slots[constant].clone());
            self.program.adjustable.push((name.span.start, from));
            self.emit(Op::Copy { to, from }, name.span);
            return Ok(());
        }
        self.expression_into(to)
    }

    fn expression_into(&mut self, slot: Slot) -> Result<()> {
        let (start, ops_before) = (self.peek().span, self.program.ops.len());
        let from = self.expression()?;
        match self.program.ops[ops_before..].last_mut() {
            Some(
                Op::Unary { to, .. } | Op::Binary { to, .. } | Op::Sequence { to, .. } | Op::Call { to, .. },
            ) => *to = slot,
            _ => drop(self.emit(Op::Copy { to: slot, from }, self.since(start))),
        }
        Ok(())
    }

    fn output(&mut self, keyword: Token) -> Result<()> {
        let from = self.expression()?;
        let mut label = None;
        if self.eat_word("named") {
            let text = self.quoted().ok_or_else(|| self.expected("a name", "Write named \"my roll\"."))?;
            label = Some(self.label(text));
        }
        self.emit(Op::Output { from, label }, self.since(keyword.span));
        Ok(())
    }

    fn quoted(&mut self) -> Option<&'a str> {
        matches!(self.peek().kind, Kind::Text { .. }).then(|| {
            let token = self.take();
            let mut inside = self.source(token).chars();
            inside.next();
            inside.next_back();
            inside.as_str()
        })
    }

    fn label(&mut self, text: &'a str) -> Vec<Piece> {
        let (mut pieces, mut copied) = (Vec::new(), 0);
        for (open, _) in text.match_indices('[') {
            let after = &text[open + 1..];
            let length = after.bytes().take_while(|&byte| byte.is_ascii_uppercase() || byte == b'_').count();
            if length > 0 && after[length..].starts_with(']') {
                pieces.push(Piece::Text(text[copied..open].to_owned()));
                pieces.push(Piece::Variable(self.shared_slot(&after[..length], Value::Unset)));
                copied = open + length + 2;
            }
        }
        pieces.push(Piece::Text(text[copied..].to_owned()));
        pieces
    }

    fn result(&mut self, keyword: Token) -> Result<()> {
        if !self.eat(':') {
            return Err(self.expected("“:”", "Write result: and then the value."));
        }
        let from = self.expression()?;
        self.emit(Op::Result { from }, self.since(keyword.span));
        Ok(())
    }

    fn branches(&mut self, keyword: Token) -> Result<()> {
        let (mut exits, scratch_used) = (Vec::new(), self.scratch_used);
        loop {
            let start = self.peek().span;
            let test = self.expression()?;
            let skip = self.emit(Op::Unless { test, target: 0 }, self.since(start));
            self.scratch_used = scratch_used;
            self.block()?;
            if !self.eat_word("else") {
                self.land(skip);
                break;
            }
            exits.push(self.emit(Op::Jump { target: 0 }, keyword.span));
            self.land(skip);
            if !self.eat_word("if") {
                self.block()?;
                break;
            }
        }
        exits.into_iter().for_each(|exit| self.land(exit));
        Ok(())
    }

    fn repetition(&mut self, keyword: Token) -> Result<()> {
        const EXAMPLE: &str = "Write a loop like this: loop N over {1..6} { … }";
        if self.peek().kind != Kind::Variable {
            return Err(self.misspelt_variable().unwrap_or_else(|| self.expected("a variable", EXAMPLE)));
        }
        let name = self.take();
        if !self.eat_word("over") {
            return Err(self.expected("“over”", EXAMPLE));
        }
        let (to, list, done) = (self.variable(name), self.scratch_slot(), self.scratch_slot());
        self.expression_into(list)?;
        let (span, zero) = (self.since(keyword.span), self.shared_slot("0", Value::Number(0)));
        self.emit(Op::Copy { to: done, from: zero }, span);
        let head = self.emit(Op::Next { to, list, done, target: 0 }, span);
        self.block()?;
        self.emit(Op::Jump { target: head }, span);
        self.land(head);
        Ok(())
    }

    fn setting(&mut self, keyword: Token) -> Result<()> {
        const EXAMPLE: &str = "Write a setting like this: set \"explode depth\" to 5";
        let name = self.quoted().ok_or_else(|| self.expected("a setting’s name in quotes", EXAMPLE))?;
        if !self.eat_word("to") {
            return Err(self.expected("“to”", EXAMPLE));
        }
        let plain = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let choice = match self.quoted() {
            Some(text) => Choice::Text(plain(text)),
            None => Choice::Number(self.expression()?),
        };
        self.emit(Op::Set { name: plain(name), choice }, self.since(keyword.span));
        Ok(())
    }

    fn function(&mut self, keyword: Token) -> Result<()> {
        const EXAMPLE: &str = "Write a function like this: function: double N:n { result: 2 * N }";
        if !self.eat(':') {
            return Err(self.expected("“:”", EXAMPLE));
        }
        let (mut words, mut parameters, mut takes) = (Vec::new(), Vec::new(), Vec::new());
        while self.peek().kind != Kind::Sign('{') {
            let token = self.peek();
            if !matches!(token.kind, Kind::Word | Kind::Variable) {
                return Err(self.expected("a word, a parameter or “{”", EXAMPLE));
            }
            if token.kind == Kind::Word && self.ahead(1).kind == Kind::Sign(':') {
                return Err(self.misspelt_variable().unwrap_or_else(|| self.expected("“{”", EXAMPLE)));
            }
            self.take();
            words.push(if token.kind == Kind::Word { self.source(token) } else { "?" });
            if token.kind == Kind::Variable {
                self.descend()?;
                let slot = self.variable(token);
                let slot = if parameters.contains(&slot) { self.new_slot(Value::Unset) } else { slot };
                parameters.push(slot);
                takes.push(self.parameter_type()?);
            }
        }
        self.nesting -= parameters.len();
        let (name, heading) = (self.name(&words), self.since(keyword.span));
        let skip = self.emit(Op::Jump { target: 0 }, heading);
        self.block()?;
        let body = skip + 1..self.emit(Op::End, heading) + 1;
        self.land(skip);
        self.emit(Op::Define { function: self.program.functions.len() }, heading);
        self.program.functions.push(Function { name, heading, parameters, takes, body });
        Ok(())
    }

    fn parameter_type(&mut self) -> Result<Takes> {
        if !self.eat(':') {
            return Ok(Takes::Anything);
        }
        let takes = match self.source(self.peek()) {
            "n" => Takes::Number,
            "s" => Takes::Sequence,
            "d" => Takes::Dice,
            "?" => Takes::Anything,
            _ => {
                return Err(
                    self.expected("a type", "Write :n for a number, :s for a sequence or :d for dice.")
                );
            }
        };
        self.take();
        Ok(takes)
    }
}
