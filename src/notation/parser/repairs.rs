//! One-tap repairs for what people paste that is not notation: rules in words, prose and macros.
//!
//! Nothing here is ever applied without the tap, so a guess costs the user nothing.

use super::{Options, Parser};
use crate::diagnostic::{Diagnostic, Offer, Span, excerpt};
use crate::notation::lexer::{Kind, Token, plain, tokens};
use crate::notation::syntax::Script;

#[derive(Clone, Copy, PartialEq, Eq)]
enum InWords {
    Disadvantage,
    Advantage,
    Drop,
    Keep,
    Reroll,
    Explode,
    Against,
}

/// Rules that people write in words, and the words that tell each.
const RULES: [(InWords, &[&str]); 7] = [
    (InWords::Disadvantage, &["dis", "disadv", "disadvantage"]),
    (InWords::Advantage, &["adv", "advantage"]),
    (InWords::Drop, &["drop", "dropping", "discard", "remove"]),
    (InWords::Keep, &["keep", "keeping", "take", "best", "highest", "worst", "lowest"]),
    (InWords::Reroll, &["reroll", "rerolling"]),
    (InWords::Explode, &["explode", "explodes", "exploding"]),
    (InWords::Against, &["vs", "versus", "against", "dc", "ac", "tn"]),
];
const SMALL_NUMBERS: [&str; 5] = ["one", "two", "three", "four", "five"];
const ANYDICE_FUNCTIONS: [&str; 5] = ["[highest ", "[lowest ", "[middle ", "[explode ", "[count "];

fn words_of(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

impl InWords {
    fn among(words: &[&str]) -> Option<Self> {
        RULES.iter().find(|(_, signs)| signs.iter().any(|sign| words.contains(sign))).map(|&(rule, _)| rule)
    }

    fn hint(self) -> &'static str {
        match self {
            Self::Disadvantage => "For disadvantage, type 2d20kl1.",
            Self::Advantage => "For advantage, type 2d20kh1.",
            Self::Drop => "To drop the lowest die, type 4d6dl1; for the highest, 4d6dh1.",
            Self::Keep => "To keep the highest three, type 4d6kh3; for the lowest, 4d6kl3.",
            Self::Reroll => "To reroll ones, type 2d6r1; to do so only once, 2d6ro1.",
            Self::Explode => "To explode dice, type 3d6!.",
            Self::Against => "To compare the total, type d20+5 >= 15.",
        }
    }
}

/// How to write the rule that `text`, in lower case, seems to state.
pub(super) fn notation_for(text: &str) -> Option<&'static str> {
    InWords::among(&words_of(text)).map(InWords::hint)
}

/// The notation for `words`, if they state one rule and nothing else.
fn translated(words: &[&str]) -> Option<String> {
    const FILLERS: [&str; 12] =
        ["the", "and", "with", "die", "dice", "roll", "of", "a", "all", "any", "once", "on"];
    let number = |word: &str| match word {
        "ones" => Some(1),
        _ => word
            .trim_end_matches('s')
            .parse()
            .ok()
            .or_else(|| Some(SMALL_NUMBERS.iter().position(|it| *it == word)? + 1)),
    };
    let is_known =
        |word: &&str| FILLERS.contains(word) || number(word).is_some() || InWords::among(&[word]).is_some();
    let mut numbers = words.iter().filter_map(|word| number(word));
    let (number, rule) = (numbers.next(), InWords::among(words)?);
    let is_same_rule = |word: &&str| {
        InWords::among(&[word]).is_none_or(|it| it == rule || (rule, it) == (InWords::Drop, InWords::Keep))
    };
    if numbers.next().is_some() || !words.iter().all(|word| is_known(word) && is_same_rule(word)) {
        return None;
    }
    let has = |signs: &[&str]| signs.iter().any(|sign| words.contains(sign));
    let count = number.unwrap_or(1);
    Some(match rule {
        InWords::Drop => format!("d{}{count}", if has(&["highest", "best"]) { 'h' } else { 'l' }),
        InWords::Keep => format!("k{}{count}", if has(&["lowest", "worst"]) { 'l' } else { 'h' }),
        InWords::Reroll => format!("{}{}", if has(&["once"]) { "ro" } else { "r" }, number?),
        InWords::Explode => format!("!{}", number.map(|face| face.to_string()).unwrap_or_default()),
        InWords::Against => format!(" >= {}", number?),
        _ => return None,
    })
}

/// Each stretch of `tokens` that is a sum with dice in it.
fn sums_of_dice(tokens: &[Token]) -> Vec<Span> {
    let ends_value = |token: &Token| {
        matches!(token.kind, Kind::Number(_) | Kind::Die | Kind::Fate | Kind::Modifier(_) | Kind::Symbol('%'))
    };
    let is_sign = |token: &Token| matches!(token.kind, Kind::Symbol('+' | '-' | '*') | Kind::Compare(_));
    let joins = |before: &Token, token: &Token| match (ends_value(before), ends_value(token)) {
        (true, true) => token.touching,
        (true, false) => is_sign(token),
        (false, is_value) => is_value && is_sign(before),
    };
    let runs = tokens.chunk_by(joins).filter(|run| run.iter().any(|token| token.kind == Kind::Die));
    let span = |run: &[Token]| {
        Some(run.iter().find(|it| ends_value(it))?.span.to(run.iter().rfind(|it| ends_value(it))?.span))
    };
    runs.filter_map(span).collect()
}

impl Parser<'_> {
    /// For words after a roll: the notation of their rule, or else that they are a label.
    pub(super) fn with_repair_of_words(&self, error: Diagnostic, rest: Span) -> Diagnostic {
        let spelling = self.spelling(rest);
        let words = words_of(&spelling);
        let Some(rule) = InWords::among(&words) else {
            let gap = Span::new(self.since(Span::default()).end, rest.start);
            let joins = self.options.key.is_some()
                && Script::parse(&self.repaired(gap, ""), Options::default()).is_ok();
            let (label, span, repair) = match self.nesting {
                _ if joins => ("Remove the space", gap, ""),
                1.. => return error,
                0 => ("It is only a label", Span::new(rest.start, rest.start), "# "),
            };
            return self.with_repair(error, label, span, repair);
        };
        let error = error.hint(rule.hint());
        let before = &self.tokens[..self.at];
        let before =
            &before[before.iter().rposition(|token| token.kind == Kind::Break).map_or(0, |at| at + 1)..];
        let (Some(first), Some(last)) = (before.first(), before.last()) else { return error };
        let after_roll = Span::new(last.span.end, rest.end);
        let rival = sums_of_dice(&self.tokens[self.at..]).into_iter().find(|sum| sum.end == rest.end);
        let die = before.iter().rposition(|token| token.kind == Kind::Die);
        let is_one_term = |die: usize| before[die..].iter().all(|it| !matches!(it.kind, Kind::Symbol(_)));
        match (rule, rival, translated(&words)) {
            (InWords::Advantage | InWords::Disadvantage, ..) if words.len() <= 2 => {
                let roll = self.spelling(first.span.to(last.span));
                let Some(bonus) = roll.trim_start_matches('1').strip_prefix("d20") else { return error };
                let repair =
                    format!("2d20k{}1{bonus}", if rule == InWords::Disadvantage { 'l' } else { 'h' });
                self.with_repair(error, &format!("Use {repair}"), first.span.to(rest), &repair)
            }
            (InWords::Against, Some(rival), _) => {
                let lines = self.repaired(Span::new(after_roll.start, rival.start), "\n");
                let error = error.hint("To set rolls against each other, put each on a line of its own.");
                self.with_text(error, Offer::new("Set them head to head").set("view", "versus"), lines)
            }
            (_, _, Some(notation)) if rule == InWords::Against || die.is_some_and(is_one_term) => {
                let label = format!("Use {}{notation}", self.source(first.span.to(last.span)));
                self.with_repair(error, &label, after_roll, &notation)
            }
            _ => error,
        }
    }

    /// For a limit on the total, as in `1d6 - 2 (minimum 1)`.
    pub(super) fn limit_in_words(&self, rest: Span) -> Option<Diagnostic> {
        let spelling = self.spelling(rest);
        let ([word, limit] | [word, "of", limit]) = words_of(&spelling)[..] else { return None };
        // With no bracket, `4d6 min 2` may be about each die.
        let function = match (word, spelling.starts_with(['(', ','])) {
            ("minimum", _) | ("min", true) => "max",
            ("maximum", _) | ("max", true) => "min",
            _ => return None,
        };
        limit.parse::<u32>().ok().filter(|_| !spelling.contains('-'))?;
        let before = &self.tokens[..self.at];
        let start = before.iter().rposition(|it| matches!(it.kind, Kind::Break | Kind::Symbol(':')));
        let roll = self.since(before.get(start.map_or(0, |at| at + 1))?.span);
        let is_plain = self.nesting == 0 && !self.source(roll).contains('=');
        let repair = format!("{function}({limit}, {})", if is_plain { self.source(roll) } else { "1d6-2" });
        let error = Diagnostic::new(format!("{} is not dice notation.", excerpt(self.source(rest))))
            .hint(format!("To limit the total, type {repair}."))
            .at(rest);
        Some(if is_plain {
            self.with_repair(error, &format!("Use {function}"), roll.to(rest), &repair)
        } else {
            error
        })
    }

    /// For `2 d 6`, `3t6` and `6k3`: a number, then what another language or game writes for dice.
    pub(super) fn misspelled_dice(&self) -> Option<Diagnostic> {
        let count = self.tokens[..self.at].last().filter(|it| matches!(it.kind, Kind::Number(_)))?;
        if self.tokens[..self.at - 1]
            .last()
            .is_some_and(|it| matches!(it.kind, Kind::Die | Kind::Modifier(_)))
        {
            return None;
        }
        let (word, next) = (self.token(), self.ahead(1));
        let mut letters = self.spelling(word.span);
        let mut span = count.span.to(word.span);
        if letters.chars().count() == 1 && matches!(next.kind, Kind::Number(_)) {
            letters += self.source(next.span);
            span = span.to(next.span);
        }
        let mut chars = letters.chars();
        let (letter, sides) = (chars.next()?, chars.as_str());
        if !letter.is_alphabetic() || sides.parse::<u32>().is_err() {
            return None;
        }
        let count = self.source(count.span);
        let dice = format!("{count}d{sides}");
        let error =
            Diagnostic::new(format!("{} is not how dice are written here.", excerpt(self.source(span))))
                .hint(format!("Use a d and no spaces, as in {dice}."))
                .at(span);
        let kept = format!("{count}d10!!kh{sides}");
        let error = if letter == 'k' {
            let error = error.hint(format!("For roll and keep, type {kept}. For plain dice, type {dice}."));
            self.with_repair(error, &format!("Use {kept}"), span, &kept)
        } else {
            error
        };
        Some(self.with_repair(error, &format!("Use {dice}"), span, &dice))
    }

    /// For a character's attribute or a macro's prompt: `@{dex}`, `@abilities.str.mod`, `?{Bonus|2}`.
    pub(super) fn attribute(&self) -> Option<Diagnostic> {
        let start = self.token().span;
        let rest = &self.text[start.end..];
        let length = match rest.strip_prefix('{') {
            Some(inner) => inner.find('}')? + 2,
            None if self.source(start) == "?" || !rest.starts_with(char::is_alphabetic) => return None,
            None => {
                rest.find(|c: char| !c.is_alphanumeric() && !matches!(c, '.' | '_')).unwrap_or(rest.len())
            }
        };
        let (span, inner) =
            (Span::new(start.start, start.end + length), rest[..length].trim_matches(['{', '}']));
        let parts: Vec<&str> = inner.split(['|', '.']).collect();
        let value = parts.last().and_then(|last| last.trim().parse::<i32>().ok()).unwrap_or(0);
        let is_telling = |part: &&&str| {
            part.starts_with(char::is_alphabetic) && !matches!(**part, "mod" | "value" | "total" | "max")
        };
        let name = if self.source(start) == "?" {
            parts.first()
        } else {
            parts.iter().rfind(is_telling).or(parts.first())
        };
        let mut name = words_of(name?).join("_");
        if !matches!(tokens(&name)[..], [Token { kind: Kind::Word, .. }, _]) {
            name.insert_str(0, "my_");
        }
        let error = Diagnostic::new(format!(
            "{} stands for a number that is not known here.",
            excerpt(self.source(span))
        ))
        .hint("Type the number in its place.")
        .at(span);
        let text =
            format!("{name} = {value}\n{}", self.text.replace(self.source(span), &format!("({name})")));
        Some(self.with_text(error, Offer::new("Make it a slider"), text))
    }

    /// Adds what can be offered for the text as a whole.
    pub(super) fn with_last_resort(&self, error: Diagnostic) -> Diagnostic {
        let lower: String = self.text.chars().map(plain).collect();
        let picks_position =
            lower.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1] == b'@');
        if picks_position || ANYDICE_FUNCTIONS.iter().any(|call| lower.contains(call)) {
            let offer = Offer::new("Run it as an AnyDice program").in_tool("program");
            return self.with_text(error, offer, format!("output {}", self.text.trim()));
        }
        let words = self
            .tokens
            .iter()
            .filter(|token| matches!(token.kind, Kind::Word | Kind::Unknown | Kind::Symbol('^')));
        let sums: Vec<&str> = sums_of_dice(&self.tokens).into_iter().map(|sum| self.source(sum)).collect();
        let is_in_term = error
            .span
            .is_some_and(|span| self.text[..span.within(self.text).start].ends_with(char::is_alphanumeric));
        let mut after_dice = self.tokens.iter().skip_while(|token| token.kind != Kind::Die);
        let branches =
            after_dice.any(|token| matches!(token.kind, Kind::Symbol(':') | Kind::Keyword("then" | "given")));
        let is_prose = !branches
            && error.offers.is_empty()
            && !is_in_term
            && self.names.is_empty()
            && (words.count() > 0 || self.is_stat_block());
        let text = sums.join("\n");
        if !is_prose
            || notation_for(&lower).is_some()
            || self.options.key.is_none()
            || Script::parse(&text, Options::default()).is_err()
        {
            return error;
        }
        let label = if let [only] = sums[..] {
            format!("Use only {}", excerpt(only))
        } else {
            "Use only the dice".to_owned()
        };
        self.with_text(error, Offer::new(label), text)
    }

    /// Whether an average stands before its dice, as in `7 (2d6)`.
    pub(super) fn is_stat_block(&self) -> bool {
        self.tokens.windows(4).any(|it| {
            matches!(
                [it[0].kind, it[1].kind, it[2].kind, it[3].kind],
                [Kind::Number(_), Kind::Symbol('('), Kind::Number(_), Kind::Die]
            ) && !it[1].touching
        })
    }
}
