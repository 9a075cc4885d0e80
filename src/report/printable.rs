//! Users' text, made safe to show on a terminal.

use std::borrow::Cow;

/// The text with each control character, other than a line end or a tab, replaced by a visible one.
pub(crate) fn printable(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| visible(c) == c) {
        Cow::Borrowed(text)
    } else {
        Cow::Owned(text.chars().map(visible).collect())
    }
}

pub(crate) fn visible(c: char) -> char {
    const PICTURE_OF_NUL: u32 = '␀' as u32;
    match c {
        '\n' | '\t' => c,
        '\0'..' ' => char::from_u32(PICTURE_OF_NUL + c as u32).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\x7f' => '␡',
        // The second block of controls, and those that reorder the text around them.
        '\u{80}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_become_pictures() {
        assert_eq!(printable("a\x1b[31m\r\x7f\u{9b}\u{202e}\tö\n"), "a␛[31m␍␡��\tö\n");
    }
}
