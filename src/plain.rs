//! Users' text, made safe to write and cut to fit.

/// Whether `c` would steer a terminal, turn the text's direction, or break an XML file.
pub(crate) fn is_unprintable(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// `text` with line breaks as its only unprintable characters.
pub(crate) fn printable(text: &str) -> String {
    let shown = |c: char| match c {
        '\n' => c,
        '\t' | '\r' | '\u{2028}' | '\u{2029}' => ' ',
        _ if is_unprintable(c) => '\u{fffd}',
        _ => c,
    };
    text.chars().map(shown).collect()
}

pub(crate) fn one_line(text: &str) -> String {
    printable(text).replace('\n', " ")
}

/// Safe between tags and in quoted attributes, in HTML and in XML.
pub(crate) fn escape_html(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in printable(text).chars() {
        match c {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\'' => escaped += "&#39;",
            _ => escaped.push(c),
        }
    }
    escaped
}

/// At most `longest` characters, with an ellipsis if some were cut.
pub(crate) fn shortened(text: &str, longest: usize) -> String {
    if text.chars().nth(longest).is_none() {
        return text.to_owned();
    }
    text.chars().take(longest.saturating_sub(1)).chain(['…']).collect()
}

/// A label such as `Difficulty` without its capital. A user's name such as `T` or `AC` stays as it is.
pub(crate) fn mid_sentence(label: &str) -> String {
    let mut label = label.to_owned();
    if label.chars().nth(1).is_some_and(|second| second.is_ascii_lowercase()) {
        label.get_mut(..1).into_iter().for_each(str::make_ascii_lowercase);
    }
    label
}

pub(crate) fn char_width(c: char) -> usize {
    match u32::from(c) {
        0x300..=0x36f | 0x200b..=0x200f | 0xfe00..=0xfe0f => 0,
        0x1100..=0x115f | 0x2e80..=0xa4cf | 0xac00..=0xd7a3 | 0xf900..=0xfaff | 0xff00..=0xff60 => 2,
        0x1f300..=0x1faff | 0x20000..=0x3fffd => 2,
        _ => 1,
    }
}

/// The columns that `text` takes in a terminal.
pub(crate) fn width(text: &str) -> usize {
    text.chars().map(char_width).sum()
}

/// Printable lines of at most `most` columns, broken between words where that is possible.
pub(crate) fn wrap(text: &str, most: usize) -> Vec<String> {
    let mut lines = Vec::new();
    let (mut line, mut used) = (String::new(), 0);
    for word in one_line(text).split(' ').filter(|word| !word.is_empty()) {
        if used > 0 && used + 1 + width(word) > most {
            lines.push(std::mem::take(&mut line));
            used = 0;
        }
        for c in (used > 0).then_some(' ').into_iter().chain(word.chars()) {
            if used > 0 && used + char_width(c) > most {
                lines.push(std::mem::take(&mut line));
                used = 0;
            }
            line.push(c);
            used += char_width(c);
        }
    }
    lines.push(line);
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wraps_between_words_and_inside_long_ones() {
        assert_eq!(wrap("roll two\nsix-sided dice", 8), ["roll two", "six-side", "d dice"]);
        assert_eq!(wrap("攻撃力です", 4), ["攻撃", "力で", "す"]);
        assert_eq!(wrap("", 4), [""]);
    }

    #[test]
    fn only_words_lose_their_capital() {
        assert_eq!(["Hit points", "T", "AC", "Ér"].map(mid_sentence), ["hit points", "T", "AC", "Ér"]);
    }

    #[test]
    fn control_characters_are_replaced() {
        assert_eq!(printable("a\u{1b}[2J\u{9b}\t\u{202e}\n"), "a\u{fffd}[2J\u{fffd} \u{fffd}\n");
    }
}
