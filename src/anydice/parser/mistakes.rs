//! Syntax errors, with a guess at what was meant.

use super::Parser;
use crate::anydice::lexer::{KEYWORDS, Kind, Token};
use crate::diagnostic::{Diagnostic, Result, Span, excerpt, nearest};

const STATEMENTS: &[&str] = &["output", "function", "result", "if", "loop", "set"];

/// Refuses a comment or a text that never ends.
pub(super) fn check_closed(tokens: &[Token]) -> Result<()> {
    for &Token { kind, span } in tokens {
        let (message, hint) = match kind {
            Kind::Comment { closed: false } => (
                "This comment is never closed.",
                "A comment starts and ends with a backslash: \\ like this \\",
            ),
            Kind::Text { closed: false } => ("This text is never closed.", "End it with a quote: \""),
            _ => continue,
        };
        let end = if matches!(kind, Kind::Text { .. }) { span.end } else { span.start + 1 };
        return Err(Diagnostic::new(message).hint(hint).at(Span::new(span.start, end)));
    }
    Ok(())
}

impl Parser<'_> {
    #[cold]
    pub(super) fn expected(&self, what: &str, hint: &str) -> Diagnostic {
        let token = self.peek();
        let (message, span) = match token.kind {
            Kind::End => (format!("The program ends where {what} should follow."), self.behind(1).span),
            _ => (format!("Expected {what} here, but found {}.", excerpt(self.source(token))), token.span),
        };
        Diagnostic::new(message).hint(self.foreign_habit().unwrap_or(hint)).at(span)
    }

    fn behind(&self, by: usize) -> Token {
        self.at.checked_sub(by).map_or(Token { kind: Kind::End, span: Span::default() }, |at| self.tokens[at])
    }

    /// Advice for what other languages, or other dice notations, would allow at this point.
    fn foreign_habit(&self) -> Option<&'static str> {
        let (before, token, after) = (self.behind(1), self.peek(), self.ahead(1));
        let is_joined = before.span.end == token.span.start;
        Some(match (self.source(before), self.source(token), after.kind) {
            ("=", "=", _) => "Compare with a single =.",
            ("=", "<" | ">", _) | ("<", ">", _) => "The comparisons are =, !=, <, <=, > and >=.",
            ("&", "&", _) | ("|", "|", _) | (_, "and" | "or" | "not", _) => {
                "Write & for “and”, | for “or” and ! for “not”."
            }
            ("*", "*", _) => "Write a power with ^, as in 2^3.",
            ("/", "/" | "*", _) | (_, "/", Kind::Sign('/' | '*')) => {
                "A comment stands between backslashes: \\ like this \\"
            }
            ("d", "%", _) => "Write d100.",
            (_, "%", _) => "For a remainder, write A - A / B * B.",
            (_, ";", _) => "Statements need nothing between them. Remove the semicolon.",
            (_, "'" | "‘" | "’", _) => "Put text in double quotes: \"like this\".",
            (_, ".", Kind::Number) if before.kind == Kind::Number => {
                "All numbers are whole. Multiply first and divide last: 3 * N / 2."
            }
            (_, "." | "…", _) => "A range has two dots and stands in braces: {1..6}.",
            (_, "D", Kind::Number) => "Dice take a small d, as in 3d6.",
            ("D", _, _) if token.kind == Kind::Number => "Dice take a small d, as in 3d6.",
            (_, "k" | "kh" | "kl" | "dl" | "dh", _) if is_joined => {
                "To keep some of the dice, write [highest 3 of 4d6] or [lowest 1 of 2d20]."
            }
            (_, "!", _) if is_joined && before.kind == Kind::Number => {
                "To explode a die, write [explode d6]."
            }
            (_, "return", _) => "A function gives its value with result: and then the value.",
            (_, "elseif" | "elif", _) => "Write else if, as two words.",
            (_, "for" | "while", _) => "Write a loop like this: loop N over {1..6} { … }",
            _ => return None,
        })
    }

    /// The error for a name at this point that has small letters or digits in it.
    #[cold]
    pub(super) fn misspelt_variable(&self) -> Option<Diagnostic> {
        let is_part = |c: char| c.is_alphanumeric() || c == '_';
        let at = self.peek().span.start;
        let start = self.text[..at].trim_end_matches(is_part).len();
        let end = self.text.len() - self.text[at..].trim_start_matches(is_part).len();
        let name = &self.text[start..end];
        let proper = name.chars().filter(|&c| c.is_ascii_alphabetic() || c == '_').take(40);
        let proper = proper.collect::<String>().to_ascii_uppercase();
        let is_misspelt = end > at && name.starts_with(char::is_alphabetic) && proper != name;
        (is_misspelt && !KEYWORDS.contains(&name) && self.foreign_habit().is_none()).then(|| {
            let example = if proper.is_empty() { "BONUS" } else { &proper };
            Diagnostic::new(format!("{} can’t be the name of a variable.", excerpt(name)))
                .hint(format!("Variables have only capital letters and underscores: write {example}."))
                .at(Span::new(start, end))
        })
    }

    #[cold]
    pub(super) fn not_a_value(&self) -> Diagnostic {
        let token = self.peek();
        let is_call = token.kind == Kind::Word
            && matches!(self.ahead(1).kind, Kind::Number | Kind::Dice | Kind::Sign('('))
            && !KEYWORDS.contains(&self.source(token));
        if is_call {
            return self.expected("a value", "A call stands in square brackets: [highest 3 of 4d6].");
        }
        self.misspelt_variable().unwrap_or_else(|| {
            self.expected(
                "a value",
                "Write a number, dice such as 2d6, a VARIABLE, a {sequence} or a [call].",
            )
        })
    }

    #[cold]
    pub(super) fn not_a_statement(&self) -> Diagnostic {
        let token = self.peek();
        let rest = &self.text[token.span.start..];
        let after_name = rest.trim_start_matches(|c: char| c.is_alphanumeric() || c == '_');
        let name = &rest[..rest.len() - after_name.len()];
        let is_assigned = after_name.trim_start().starts_with([':', '=']);
        let is_joined = self.behind(1).kind == Kind::Variable && self.behind(1).span.end == token.span.start;
        let keyword = nearest(name, STATEMENTS).filter(|keyword| {
            name.eq_ignore_ascii_case(keyword) || (name.len() > 3 && token.kind == Kind::Word)
        });
        if let Some(error) =
            self.misspelt_variable().filter(|_| keyword.is_none() && (is_assigned || is_joined))
        {
            return error;
        }
        let hint = match (token.kind, keyword) {
            _ if name == "legacy" => {
                return Diagnostic::new("AnyDice’s “legacy” notation isn’t supported.")
                    .hint("Write the roll with output, as in output [highest 3 of 4d6].")
                    .at(token.span);
            }
            _ if name == "else" => "An else goes straight after the closing brace of an if.".to_owned(),
            (_, Some(keyword)) => format!("Did you mean “{keyword}”?"),
            (Kind::Variable, _) if is_assigned => format!("Set a variable with a colon: {name}: 3"),
            (Kind::Sign(sign @ (')' | ']' | '}')), _) => format!("Nothing is open for this {sign} to close."),
            (Kind::Sign('#'), _) => "A comment stands between backslashes: \\ like this \\".to_owned(),
            (Kind::Text { .. }, _) => "To name an output, write named before the text.".to_owned(),
            _ => "To see a roll, write output before it, as in output 3d6.".to_owned(),
        };
        self.expected("a statement", &hint)
    }

    #[cold]
    pub(super) fn unclosed(&self, sign: char, opening: Token) -> Diagnostic {
        let token = self.peek();
        if token.kind == Kind::End || sign == ']' || KEYWORDS.contains(&self.source(token)) {
            let hint = if token.kind == Kind::Sign(',') && sign == ']' {
                "A call has no commas: [highest of 3 and d6].".to_owned()
            } else {
                format!("Add a {sign} where it should end.")
            };
            let message = format!("This {} is never closed.", self.source(opening));
            return Diagnostic::new(message).hint(hint).at(opening.span);
        }
        let hint = match sign {
            '}' => "Put commas between the members of a sequence: {1, 2, 3}.",
            _ => "Close the bracket, or put an operator between the values.",
        };
        self.expected(&format!("“{sign}”"), hint)
    }
}
