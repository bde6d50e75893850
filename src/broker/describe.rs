//! What to write in place of a value that the broker refuses.

use super::schema::{Bounds, Kind, Type, TypeId};
use super::{Expected, Fault, suggest};
use crate::report::{Shown, say, text};

/// `written` is the refused text, which is compared with the valid words and never repeated.
pub(crate) fn remedy(
    fault: &Fault,
    expected: &Expected,
    written: Option<&str>,
    searches_schema: bool,
) -> Shown {
    let (mut words, mut forms) = (Vec::new(), Vec::new());
    match expected {
        Expected::Described(demand) => return say!("write {}", demand),
        Expected::Name => {
            return "use up to 255 letters, digits, `_` and `-`, and start with a letter or digit".into();
        }
        Expected::OneOf(choices) => words.extend(choices),
        Expected::Type(of) => {
            if searches_schema
                && wants_object(*of)
                && let Some(path) = suggest::entry_meant(&fault.path, fault.builds)
            {
                return say!("did you mean `{}`?", Shown::name(&path.join(".")));
            }
            collect(*of, &mut words, &mut forms);
        }
    }
    let nearest = written.filter(|_| searches_schema).and_then(|written| {
        let completed = words.iter().find(|word| written.len() > 2 && word.starts_with(written));
        completed.copied().or_else(|| text::nearest(written, words.clone()))
    });
    forms.extend(words.into_iter().map(Shown::from));
    let valid = Shown::listed(forms, "or");
    match nearest {
        Some(nearest) if nearest != &*valid => say!("did you mean `{}`? It takes {}", nearest, valid),
        _ => say!("write {}", valid),
    }
}

fn wants_object(of: TypeId) -> bool {
    match of.shape() {
        Type::Union(members, _) => members.iter().any(wants_object),
        shape => matches!(shape, Type::Struct(_)),
    }
}

pub(super) fn collect(of: TypeId, words: &mut Vec<&'static str>, forms: &mut Vec<Shown>) {
    let form = match of.shape() {
        Type::Enum(values) => return words.extend(values.iter()),
        Type::Union(members, _) => return members.iter().for_each(|member| collect(member, words, forms)),
        Type::Scalar(kind, bounds) => scalar(kind, bounds),
        Type::Array(_) => "an array (`[...]`, or keys from 1 without gaps)".into(),
        Type::Map(_) => "an object of named entries".into(),
        _ => "an object (`{ ... }`)".into(),
    };
    if !forms.contains(&form) {
        forms.push(form);
    }
}

fn scalar(kind: Kind, bounds: &Bounds) -> Shown {
    let (form, unit) = match kind {
        Kind::Boolean => ("true or false", ""),
        Kind::Integer => ("an integer", ""),
        Kind::Float => ("a number with a decimal point", ""),
        Kind::Number => ("a number", ""),
        Kind::String | Kind::Secret | Kind::Atom => ("a string in double quotes", ""),
        Kind::CommaList => ("a string of values between commas", ""),
        Kind::DurationMs => ("a duration in ms, s, m, h or d (such as 30s)", "ms"),
        Kind::DurationS => ("a duration in ms, s, m, h or d (such as 30s)", "s"),
        Kind::Bytesize => ("a whole size in KB, MB or GB (such as 4MB) or a number of bytes", ""),
        Kind::Percent => ("a percentage up to 100% (such as 80%)", ""),
        Kind::IpPort => ("a port up to 65535, or an IP address and a port (such as \"0.0.0.0:1883\")", ""),
        Kind::Rate => ("a rate above zero (such as \"100/s\" or \"10MB/5m\") or infinity", ""),
        Kind::Burst => ("a rate (such as \"100/s\" or \"10MB/5m\")", ""),
        Kind::Capacity => ("an amount (such as 100 or 10MB)", ""),
        Kind::Url => ("an http or https URL", ""),
        Kind::Json => ("JSON in a string", ""),
        Kind::Object => ("an object (`{ ... }`)", ""),
        Kind::StringObject => ("an object whose values are strings", ""),
    };
    match (bounds.min, bounds.max) {
        (Some(min), Some(max)) => say!("{} from {} to {}{}", form, min, max, unit),
        (Some(min), None) => say!("{} of at least {}{}", form, min, unit),
        (None, Some(max)) => say!("{} of at most {}{}", form, max, unit),
        (None, None) => form.into(),
    }
}
