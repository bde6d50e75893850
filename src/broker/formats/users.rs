//! The users that the built-in database imports. One flaw anywhere, and it imports none.

use serde_json::Value;

use super::{Flaw, lines};
use crate::broker::{Broker, releases};
use crate::report::Certainty;

const EXTENSION: Flaw =
    Flaw::new("the file's name ends in neither `.csv` nor `.json`", "rename it, in lower case");
const NO_ARRAY: Flaw =
    Flaw::new("the file is no JSON array of objects", "write `[{\"user_id\": ..., \"password\": ...}]`");
const MARK: Flaw =
    Flaw::new("a byte order mark stands before `user_id`", "save the file as UTF-8 without one");
const NO_ID: Flaw = Flaw::new(
    "the users have no `user_id`",
    "name that field `user_id`; in CSV, part the fields with commas and use no quotes",
);
const NO_PASSWORD: Flaw =
    Flaw::new("the users have no `password`", "add it, or set `bootstrap_type = hash` for `password_hash`");
const NO_HASH: Flaw =
    Flaw::new("the users have no `password_hash`", "add it, or set `bootstrap_type = plain` for `password`");
const ROW: Flaw = Flaw::new(
    "a row has more or fewer fields than the header",
    "the broker knows no quotes or comments, and before 6.1 no spaces or empty fields; JSON has no such limits",
);

/// `text` is `None` if it is not known, and `is_hashed` if the authenticator's `bootstrap_type` is not.
pub(crate) fn flaw(path: &str, text: Option<&str>, is_hashed: Option<bool>, broker: &Broker) -> Option<Flaw> {
    if path.ends_with(".json") {
        return in_json(text?, is_hashed);
    }
    if !path.ends_with(".csv") {
        return Some(EXTENSION);
    }
    let (early, late) = (in_csv(text?, is_hashed, true), in_csv(text?, is_hashed, false));
    match broker.is_in(releases::CUTS_USERS_AT_SPACES) {
        Certainty::Always => early,
        Certainty::Never => late,
        Certainty::Maybe => {
            late.or(early)?.with(if early.and(late).is_some() { Certainty::Always } else { Certainty::Maybe })
        }
    }
}

fn missing_field(has: &dyn Fn(&str) -> bool, is_hashed: Option<bool>) -> Option<Flaw> {
    match is_hashed {
        _ if !has("user_id") => Some(NO_ID),
        Some(true) if !has("password_hash") => Some(NO_HASH),
        Some(false) if !has("password") => Some(NO_PASSWORD),
        _ => None,
    }
}

fn in_json(text: &str, is_hashed: Option<bool>) -> Option<Flaw> {
    let Ok(Value::Array(users)) = serde_json::from_slice(text.as_bytes()) else { return Some(NO_ARRAY) };
    users.iter().find_map(|user| match user {
        Value::Object(fields) => missing_field(&|name| fields.contains_key(name), is_hashed),
        _ => Some(NO_ARRAY),
    })
}

fn in_csv(text: &str, is_hashed: Option<bool>, cuts_at_spaces: bool) -> Option<Flaw> {
    fn fields(row: &str, cuts_at_spaces: bool) -> impl Iterator<Item = &str> {
        let cut = row.split(move |it| it == ',' || cuts_at_spaces && it == ' ');
        cut.filter(move |field| !(cuts_at_spaces && field.is_empty())).map(str::trim)
    }
    let rows = lines(text).flat_map(|(offset, line)| line.split('\r').map(move |row| (offset, row)));
    let mut rows = rows.filter(|(_, row)| !row.trim().is_empty()).peekable();
    let (start, header) = rows.next()?;
    // Without a user, nothing is lost.
    rows.peek()?;
    if let Some(flaw) = missing_field(&|name| fields(header, cuts_at_spaces).any(|it| it == name), is_hashed)
    {
        return Some(if header.starts_with('\u{feff}') { MARK } else { flaw }.at(start));
    }
    let columns = fields(header, cuts_at_spaces).count();
    rows.find(|(_, row)| fields(row, cuts_at_spaces).count() != columns).map(|(offset, _)| ROW.at(offset))
}
