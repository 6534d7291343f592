//! From the bytes of a saved file to text with `\n` line ends.

use crate::diagnostic::{Diagnostic, Result};

/// How files that people mistake for text begin, and what to call them.
const SIGNATURES: [(&[u8], &str); 7] = [
    (b"PK\x03\x04", "a spreadsheet or document (.xlsx, .ods, .numbers, .docx)"),
    (b"\xD0\xCF\x11\xE0", "a spreadsheet or document (.xls, .doc)"),
    (b"%PDF-", "a PDF"),
    (b"{\\rtf", "a formatted document (.rtf)"),
    (b"\x89PNG", "a picture"),
    (b"\xFF\xD8\xFF", "a picture"),
    (b"\x1F\x8B", "a compressed archive"),
];

/// Where Windows-1252 differs from Latin-1: the bytes 0x80 to 0x9F.
const WINDOWS_EXTRAS: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8D}Ž\u{8F}\u{90}‘’“”•–—˜™š›œ\u{9D}žŸ";

/// Reads UTF-8, UTF-16 in either byte order, or Windows-1252, with or without a byte-order mark.
pub(crate) fn decode(bytes: &[u8]) -> Result<String> {
    if let Some((_, kind)) = SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        let error = not_text(&format!("This file is {kind}, not plain text."));
        let is_sheet = kind.starts_with("a spreadsheet");
        return Err(if is_sheet {
            error.hint("Save a spreadsheet as CSV, and a document as plain text.")
        } else {
            error
        });
    }
    let text = match bytes {
        [0xFF, 0xFE, rest @ ..] => utf16(rest, u16::from_le_bytes)?,
        [0xFE, 0xFF, rest @ ..] => utf16(rest, u16::from_be_bytes)?,
        _ if often_zero(bytes, 1) => utf16(bytes, u16::from_le_bytes)?,
        _ if often_zero(bytes, 0) => utf16(bytes, u16::from_be_bytes)?,
        _ => utf8_or_windows(bytes),
    };
    // Old DOS programs end a file with Ctrl-Z.
    let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\u{1A}');
    if text.chars().any(|c| c.is_ascii_control() && !c.is_whitespace()) {
        return Err(not_text("This file isn’t plain text."));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn not_text(message: &str) -> Diagnostic {
    Diagnostic::new(message).hint("Save it as plain text, or copy its contents and paste them.")
}

/// In UTF-16, one byte of every digit, separator and Latin letter is zero.
fn often_zero(bytes: &[u8], half: usize) -> bool {
    let zeros = |half: usize| bytes.chunks_exact(2).filter(|pair| pair[half] == 0).count();
    zeros(half) > zeros(1 - half).max(bytes.len() / 32)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String> {
    let units: Vec<u16> = bytes.chunks_exact(2).map(|pair| unit([pair[0], pair[1]])).collect();
    let text = String::from_utf16(&units).ok().filter(|_| bytes.len().is_multiple_of(2));
    text.ok_or_else(|| not_text("This file is damaged, or isn’t plain text."))
}

/// Stray bytes are read as Windows-1252, so a file that two editors have added to is read too.
fn utf8_or_windows(bytes: &[u8]) -> String {
    let windows = |&byte: &u8| {
        let extra = usize::from(byte).checked_sub(0x80).and_then(|at| WINDOWS_EXTRAS.chars().nth(at));
        extra.unwrap_or(char::from(byte))
    };
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(windows));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "Faces;Name\n1–3;Géant’s €\n";

    #[test]
    fn every_encoding_gives_the_same_text() {
        let crlf = TEXT.replace('\n', "\r\n");
        let mut files = vec![
            TEXT.replace('\n', "\r").into_bytes(),
            b"Faces;Name\r\n1\x963;G\xE9ant\x92s \x80\r\n\x1A".to_vec(),
        ];
        for text in [format!("\u{FEFF}{crlf}"), crlf] {
            files.push(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
            files.push(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
            files.push(text.into_bytes());
        }
        for file in files {
            assert_eq!(decode(&file).unwrap(), TEXT, "{file:?}");
        }
        assert_eq!(decode(b"").unwrap(), "");
    }

    #[test]
    fn other_files_are_refused_by_name() {
        assert!(decode(b"PK\x03\x04\x14\0").unwrap_err().message.contains(".xlsx"));
        assert!(decode(b"\x7FELF\x02\x01\x01\0\0\0").unwrap_err().message.contains("plain text"));
        assert!(decode(b"\xFF\xFEa\0b").unwrap_err().message.contains("damaged"));
        let suggests_csv = |file| decode(file).unwrap_err().sentence().contains("CSV");
        assert!(suggests_csv(b"PK\x03\x04") && !suggests_csv(b"output 1\x01"));
    }
}
