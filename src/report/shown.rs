//! The type that all printed text has, so that a manifest's words cannot reach a message by accident.
//!
//! A [`Shown`] is the project's own wording, or was let through by [`secrecy`](super::secrecy). [`say!`] puts
//! messages together, and does not compile if a part is a plain string that was read from somewhere.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::ops::Deref;

use serde::Serialize;

/// Text that may be printed.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Shown(pub(super) Cow<'static, str>);

/// A value whose printed form holds none of a manifest's text, or only what is [`Shown`].
pub(crate) trait Showable: Display {}

impl Showable for Shown {}
impl Showable for &'static str {}
impl<T: Showable> Showable for &T {}
impl Showable for u16 {}
impl Showable for i32 {}
impl Showable for i64 {}
impl Showable for i128 {}
impl Showable for usize {}
/// What the operating system says of a file, which is never its content.
impl Showable for std::io::Error {}

/// Like `format!`, for [`Showable`] parts. They are given by position: `concat!` keeps a template from capturing
/// a variable unchecked.
macro_rules! say {
    ($template:literal $(, $part:expr)* $(,)?) => {
        $crate::report::Shown::from_checked_parts(
            format_args!(concat!($template) $(, $crate::report::Shown::checked(&$part))*)
        )
    };
}
pub(crate) use say;

impl Shown {
    /// For [`say!`] alone, which `tests/layers.rs` holds to.
    pub(crate) fn from_checked_parts(parts: fmt::Arguments) -> Self {
        Self(fmt::format(parts).into())
    }

    pub(crate) fn checked(part: &impl Showable) -> &dyn Display {
        part
    }

    /// "a", "a or b", "a, b or c".
    pub(crate) fn listed(items: impl IntoIterator<Item = impl Showable>, conjunction: &'static str) -> Self {
        let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
        Self(match items.pop() {
            Some(last) if items.is_empty() => last.into(),
            Some(last) => format!("{} {conjunction} {last}", items.join(", ")).into(),
            None => "".into(),
        })
    }
}

impl From<&'static str> for Shown {
    fn from(wording: &'static str) -> Self {
        Self(wording.into())
    }
}

impl From<Shown> for String {
    fn from(shown: Shown) -> Self {
        shown.0.into_owned()
    }
}

impl Deref for Shown {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Display for Shown {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(self)
    }
}
