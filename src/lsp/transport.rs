//! Reads the editor's messages. lsp-server's own reader gives up at a document that is not valid Unicode.

use std::io::{self, BufRead, Read};

use lsp_server::Message;

/// The next message, or `None` at the end of the input.
pub(super) fn read(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    let mut length = None;
    for line in input.lines() {
        let line = line?;
        match (line.split_once(':'), length) {
            (Some((name, value)), _) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse().ok();
            }
            (Some(_), _) => {}
            (None, Some(length)) if line.is_empty() => {
                let mut body = Vec::new();
                input.take(length).read_to_end(&mut body)?;
                return Ok(Some(serde_json::from_str(&without_lone_surrogates(&String::from_utf8_lossy(&body)))?));
            }
            (None, _) => return Err(io::Error::other(format!("malformed header: {line:?}"))),
        }
    }
    Ok(None)
}

/// Editors count in UTF-16, and may send half of a pair as `\ud83d`. U+FFFD takes its place, and keeps the columns.
fn without_lone_surrogates(json: &str) -> String {
    let unit_at = |at: usize| u16::from_str_radix(json.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let (mut mended, mut next) = (json.to_owned(), 0);
    while let Some(at) = json.as_bytes().iter().skip(next).position(|&byte| byte == b'\\').map(|skipped| next + skipped)
    {
        next = match (unit_at(at), unit_at(at + 6)) {
            (Some(0xd800..0xdc00), Some(0xdc00..0xe000)) => at + 12,
            (Some(0xd800..0xe000), _) => {
                mended.replace_range(at..at + 6, "\\ufffd");
                at + 6
            }
            _ => at + 2,
        };
    }
    mended
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_lone_surrogates_are_replaced() {
        let mended = without_lone_surrogates(r#""\ud83d \ud83d\ude00 \\ud83d \uDE00\ud83d\n\é\"#);
        assert_eq!(mended, r#""\ufffd \ud83d\ude00 \\ud83d \ufffd\ufffd\n\é\"#);
    }
}
