//! Finds each top-level `NAME: number`. It reads tokens alone, so sliders stay while a program is
//! half typed.

use super::lexer::{Kind, Token, significant};

const MOST_SLIDERS: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Slider<'a> {
    pub name: &'a str,
    pub value: i64,
    /// Where its assignment starts in the text.
    pub(super) start: usize,
}

/// In the order written. Of several assignments to one name, the first is the slider.
pub(crate) fn sliders(text: &str) -> Vec<Slider<'_>> {
    find_sliders(text, &significant(text))
}

pub(super) fn find_sliders<'a>(text: &'a str, tokens: &[Token]) -> Vec<Slider<'a>> {
    let (mut found, mut depth) = (Vec::<Slider>::new(), 0_usize);
    for (at, token) in tokens.iter().enumerate() {
        match token.kind {
            Kind::Sign('{' | '[' | '(') => depth += 1,
            Kind::Sign('}' | ']' | ')') => depth = depth.saturating_sub(1),
            Kind::Variable if depth == 0 && found.len() < MOST_SLIDERS => {
                let name = &text[token.span.start..token.span.end];
                if let Some(value) = assigned_number(text, &tokens[at + 1..])
                    && found.iter().all(|slider| slider.name != name)
                {
                    found.push(Slider { name, value, start: token.span.start });
                }
            }
            _ => {}
        }
    }
    found
}

fn assigned_number(text: &str, tokens: &[Token]) -> Option<i64> {
    let kind = |at: usize| tokens.get(at).map_or(Kind::End, |token| token.kind);
    let at = 1 + usize::from(matches!(kind(1), Kind::Sign('-' | '+')));
    let stands_alone = matches!(kind(at + 1), Kind::Word | Kind::Variable | Kind::End);
    if kind(0) != Kind::Sign(':') || kind(at) != Kind::Number || !stands_alone {
        return None;
    }
    let number: i64 = text[tokens[at].span.start..tokens[at].span.end].parse().ok()?;
    Some(if kind(1) == Kind::Sign('-') { -number } else { number })
}
