//! What to say, and what repair to offer, where the text stops making sense.

use super::{Options, Parser};
use crate::diagnostic::{Diagnostic, Offer, Result, Span, excerpt};
use crate::notation::lexer::{Kind, Token, plain};
use crate::odds::too_large;

pub(super) const PROGRAM_WORDS: [&str; 4] = ["output", "function", "loop", "set"];

/// The error for text that is not a roll because it is an AnyDice program.
pub(super) fn as_program(text: &str, tokens: &[Token], options: Options) -> Option<Diagnostic> {
    let key = options.key?;
    let is_word = |at: usize, word: &str| {
        tokens.get(at).is_some_and(|it| {
            it.kind == Kind::Word && text[it.span.within(text)].chars().map(plain).eq(word.chars())
        })
    };
    let first = (0..tokens.len()).find(|&at| PROGRAM_WORDS.iter().any(|word| is_word(at, word)))?;
    let is_clear = |at: usize| match tokens.get(at + 1).map(|next| next.kind) {
        Some(Kind::Symbol(':')) => is_word(at, "function"),
        Some(Kind::Quoted) => is_word(at, "set"),
        Some(Kind::Compare(_)) | None => false,
        // A call in square brackets was taken for a label, so look at the text itself.
        Some(_) if is_word(at, "output") => {
            let starts_statement = at == 0 || !matches!(tokens[at - 1].kind, Kind::Number(_) | Kind::Word);
            starts_statement && !text[tokens[at].span.end..].trim().is_empty()
        }
        Some(_) => is_word(at, "loop") && is_word(at + 2, "over"),
    };
    let offer = Offer::new("Run it as a program").in_tool("program").set(key, text);
    let error = Diagnostic::new("This looks like an AnyDice program, not a roll.")
        .hint("Run it in the program tool.")
        .at(tokens[first].span);
    Some(error.offer(if (first..tokens.len()).any(is_clear) { offer.automatic() } else { offer }))
}

/// Rules that people write in words, and the notation for each.
const RULES_IN_WORDS: [(&str, &str); 7] = [
    ("disadv", "For disadvantage, type 2d20kl1."),
    ("adv", "For advantage, type 2d20kh1."),
    ("drop", "To drop the lowest die, type 4d6dl1; for the highest, 4d6dh1."),
    ("keep", "To keep the highest three, type 4d6kh3; for the lowest, 4d6kl3."),
    ("reroll", "To reroll ones, type 2d6r1; to do so only once, 2d6ro1."),
    ("explod", "To explode dice, type 3d6!."),
    ("vs", "To compare totals, type d20+5 >= 15."),
];

impl Parser<'_> {
    pub(super) fn close(&mut self, open: Span, close: char) -> Result<()> {
        if self.take(Kind::Symbol(close)) {
            return Ok(());
        }
        if !self.at_end() && !matches!(self.peek(), Kind::Symbol(')' | '}')) {
            return Err(self.left_over());
        }
        let close = if self.source(open) == "[[" { "]]".to_owned() } else { close.to_string() };
        let error = Diagnostic::new("This bracket is never closed.")
            .hint(format!("Add “{close}” where it ends."))
            .at(open);
        let end = self.since(open).end;
        Err(self.with_repair(error, "Close it", Span::new(end, end), &close))
    }

    pub(super) fn missing_operand(&self) -> Diagnostic {
        const HINT: &str = "Type a number or dice, such as 3 or 1d6.";
        let token = self.token();
        match (token.kind, self.at.checked_sub(1).map(|before| self.tokens[before])) {
            (Kind::Huge | Kind::Unknown, _) => self.stray(),
            (_, Some(before)) if before.kind != Kind::Break => {
                let message = format!("Something is missing after {}.", excerpt(self.source(before.span)));
                Diagnostic::new(message).hint(HINT).at(before.span)
            }
            _ => {
                let message = format!("A roll can't start with {}.", excerpt(self.source(token.span)));
                Diagnostic::new(message).hint(HINT).at(token.span)
            }
        }
    }

    fn stray(&self) -> Diagnostic {
        let token = self.token();
        let error = Diagnostic::new(format!("{} has no meaning here.", excerpt(self.source(token.span))));
        match self.spelling(token.span).as_str() {
            _ if token.kind == Kind::Huge => too_large(),
            "[" => Diagnostic::new("This label is never closed.").hint("Add “]” where it ends."),
            "\"" => Diagnostic::new("This quote is never closed.").hint("Add another where it ends."),
            ")" | "}" | "]" | "]]" => {
                Diagnostic::new("This bracket was never opened.").hint("Remove it, or open it.")
            }
            "@" | "?" | "$" => {
                error.hint("Put a number in the place of a character's attribute, or a name such as N.")
            }
            "!" => error.hint(
                "To explode dice, put it right after them, as in 3d6!. The opposite of a test is “not”.",
            ),
            "," => error.hint("Put each roll on a line of its own. A decimal takes a point, as in 1.5."),
            _ => error.hint("Remove it, or put it after a # to make it a comment."),
        }
        .at(token.span)
    }

    /// The error for what follows a complete value and can't continue it.
    pub(super) fn left_over(&self) -> Diagnostic {
        let (token, rest) = (self.token(), self.rest_of_statement());
        match token.kind {
            Kind::Number(_) | Kind::Die | Kind::Symbol('(' | '{') => {
                let error = Diagnostic::new(format!("An operator is missing before {}.", excerpt(self.source(rest))))
                    .hint("Join the two with + or *, or put each roll on a line of its own. Dice such as 2d6 hold no spaces.")
                    .at(token.span);
                self.with_repair(error, "Add them", Span::new(token.span.start, token.span.start), "+ ")
            }
            Kind::Word | Kind::Keyword(_) | Kind::Modifier(_) | Kind::Quoted => {
                let words = self.spelling(rest);
                let rule = RULES_IN_WORDS.iter().find(|(word, _)| words.contains(word));
                let hint = "A modifier must touch its dice, as in 4d6r1. If this is only a label, put a # before it.";
                let message =
                    format!("{} is not dice notation, and might be a rule.", excerpt(self.source(rest)));
                let error = Diagnostic::new(message).hint(rule.map_or(hint, |rule| rule.1)).at(rest);
                if rule.is_some() || self.nesting > 0 {
                    return error;
                }
                self.with_repair(error, "It is only a label", Span::new(rest.start, rest.start), "# ")
            }
            _ => self.stray(),
        }
    }

    /// `start` is where the letters begin, some of which may have been read as modifiers.
    pub(super) fn unknown_modifier(&self, start: Span) -> Diagnostic {
        let rest = &self.text[start.start..];
        let span = Span::new(
            start.start,
            start.start + rest.find(|c: char| !c.is_alphabetic()).unwrap_or(rest.len()),
        );
        Diagnostic::new(format!("{} is not a modifier.", excerpt(self.source(span))))
            .hint("Try kh or kl to keep, dh or dl to drop, r or ro to reroll, ! to explode, or >= to count.")
            .at(span)
    }
}
