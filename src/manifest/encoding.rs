//! From a file's bytes to text, and back to the same bytes.

use std::borrow::Cow;

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// How a text was stored, so that a fix can store it in the same way.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Encoding {
    units: Units,
    has_mark: bool,
    /// Lines end in a carriage return alone.
    has_bare_returns: bool,
    /// Some bytes were not valid. Like kubectl, we read each as U+FFFD, so they cannot be written back.
    is_damaged: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Units {
    Utf8,
    Utf16LittleEndian,
    Utf16BigEndian,
}

/// The text, without its byte order mark.
pub(crate) fn decode(bytes: Vec<u8>) -> (String, Encoding) {
    let (units, decoded) = match bytes.as_slice() {
        [0xFF, 0xFE, ..] => (Units::Utf16LittleEndian, from_utf16(&bytes, u16::from_le_bytes)),
        [0xFE, 0xFF, ..] => (Units::Utf16BigEndian, from_utf16(&bytes, u16::from_be_bytes)),
        _ => {
            let lossy = |error: std::string::FromUtf8Error| String::from_utf8_lossy(error.as_bytes()).into();
            (Units::Utf8, String::from_utf8(bytes).map_err(lossy))
        }
    };
    let is_damaged = decoded.is_err();
    let (Ok(mut text) | Err(mut text)) = decoded;
    let has_mark = text.starts_with(BYTE_ORDER_MARK);
    if has_mark {
        text.remove(0);
    }
    let has_bare_returns = !text.contains('\n') && text.contains('\r');
    if has_bare_returns {
        text = text.replace('\r', "\n");
    }
    (text, Encoding { units, has_mark, has_bare_returns, is_damaged })
}

/// The error holds as much as could be read.
fn from_utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> Result<String, String> {
    let (pairs, odd_byte) = bytes.as_chunks();
    let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
    let whole = String::from_utf16(&units).ok().filter(|_| odd_byte.is_empty());
    whole.ok_or_else(|| String::from_utf16_lossy(&units))
}

impl Encoding {
    /// `None` if writing the text would lose bytes of the original.
    pub(crate) fn encode(self, text: &str) -> Option<Cow<'_, [u8]>> {
        let mut stored = Cow::Borrowed(text);
        if self.has_mark {
            stored.to_mut().insert(0, BYTE_ORDER_MARK);
        }
        if self.has_bare_returns {
            stored = stored.replace('\n', "\r").into();
        }
        (!self.is_damaged).then(|| match (self.units, stored) {
            (Units::Utf8, Cow::Borrowed(stored)) => stored.as_bytes().into(),
            (Units::Utf8, Cow::Owned(stored)) => stored.into_bytes().into(),
            (Units::Utf16LittleEndian, stored) => stored.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            (Units::Utf16BigEndian, stored) => stored.encode_utf16().flat_map(u16::to_be_bytes).collect(),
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
