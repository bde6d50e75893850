//! From a file's bytes to text, and back to the same bytes.

use std::borrow::Cow;

use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

/// How a text was stored, so that a fix can store it in the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Encoding {
    units: &'static encoding_rs::Encoding,
    has_mark: bool,
    /// Lines end in a carriage return alone.
    has_bare_returns: bool,
    /// Some bytes were not valid. Like kubectl, we read each as U+FFFD, so they cannot be written back.
    is_damaged: bool,
}

/// The text, without its byte order mark. It is UTF-8 unless that mark says UTF-16.
pub(crate) fn decode(bytes: Vec<u8>) -> (String, Encoding) {
    let (text, units, is_damaged) = UTF_8.decode(&bytes);
    let has_mark = encoding_rs::Encoding::for_bom(&bytes).is_some();
    let has_bare_returns = !text.contains('\n') && text.contains('\r');
    let text = if has_bare_returns { text.replace('\r', "\n") } else { text.into_owned() };
    (text, Encoding { units, has_mark, has_bare_returns, is_damaged })
}

impl Encoding {
    /// `None` if writing the text would lose bytes of the original.
    pub(crate) fn encode(self, text: &str) -> Option<Cow<'_, [u8]>> {
        let mut stored = Cow::Borrowed(text);
        if self.has_mark {
            stored.to_mut().insert(0, '\u{FEFF}');
        }
        if self.has_bare_returns {
            stored = stored.replace('\n', "\r").into();
        }
        // `encoding_rs` reads UTF-16, but does not write it.
        (!self.is_damaged).then(|| match stored {
            _ if self.units == UTF_16LE => stored.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ if self.units == UTF_16BE => stored.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            Cow::Borrowed(stored) => stored.as_bytes().into(),
            Cow::Owned(stored) => stored.into_bytes().into(),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_reads_alike_and_is_written_back_as_it_was() {
        let stored: [&[u8]; 5] = [
            b"\xC3\xA9\n",
            b"\xEF\xBB\xBF\xC3\xA9\n",
            b"\xC3\xA9\r",
            b"\xFF\xFE\xE9\0\n\0",
            b"\xFE\xFF\0\xE9\0\n",
        ];
        for bytes in stored {
            let (text, encoding) = decode(bytes.to_vec());
            assert_eq!(text, "é\n");
            assert_eq!(encoding.encode(&text).as_deref(), Some(bytes));
        }
    }

    #[test]
    fn damaged_text_is_read_but_never_written() {
        let (text, encoding) = decode(b"# caf\xE9\n".to_vec());
        assert_eq!((text.as_str(), encoding.encode(&text)), ("# caf\u{FFFD}\n", None));
    }
}
