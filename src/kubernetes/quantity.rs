//! Amounts such as `5Gi` and `500m`.

use serde_json::Value;

/// Each suffix, and the power of a base that it stands for.
const SUFFIXES: [(&str, f64, i32); 15] = [
    ("Ki", 1024.0, 1),
    ("Mi", 1024.0, 2),
    ("Gi", 1024.0, 3),
    ("Ti", 1024.0, 4),
    ("Pi", 1024.0, 5),
    ("Ei", 1024.0, 6),
    ("n", 1000.0, -3),
    ("u", 1000.0, -2),
    ("m", 1000.0, -1),
    ("k", 1000.0, 1),
    ("M", 1000.0, 2),
    ("G", 1000.0, 3),
    ("T", 1000.0, 4),
    ("P", 1000.0, 5),
    ("E", 1000.0, 6),
];

/// What fits the pattern that CRDs have for a quantity.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Quantity {
    Amount(f64),
    /// Such as `1e1.5`, which Go cannot read.
    Unreadable,
}

impl Quantity {
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let with_suffix = |&(suffix, base, power): &(&str, f64, i32)| {
            let (number, scale) = (decimal(text.strip_suffix(suffix)?)?, base.powi(power.abs()));
            Some(if power < 0 { number / scale } else { number * scale })
        };
        let with_exponent = || {
            let (number, power) = text.split_once(['e', 'E'])?;
            decimal(number).and(decimal(power)).map(|_| text.parse().map_or(Self::Unreadable, Self::Amount))
        };
        decimal(text)
            .or_else(|| SUFFIXES.iter().find_map(with_suffix))
            .map(Self::Amount)
            .or_else(with_exponent)
    }

    /// The amount of a number or of a string.
    pub(super) fn amount(json: &Value) -> Option<f64> {
        match json.as_str().map(Self::parse) {
            Some(Some(Self::Amount(amount))) => Some(amount),
            _ => json.as_f64(),
        }
    }
}

fn decimal(text: &str) -> Option<f64> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    text.parse().ok().filter(|_| digits.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.'))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Quantity;

    #[test]
    fn spellings_of_one_amount_are_equal() {
        for (one, other, amount) in
            [("1Gi", json!("1024Mi"), 1073741824.0), ("2000m", json!(2), 2.0), ("1e3", json!("1k"), 1000.0)]
        {
            assert_eq!([json!(one), other].map(|json| Quantity::amount(&json)), [Some(amount); 2]);
        }
    }

    #[test]
    fn quantities_follow_the_pattern_of_the_crd() {
        for good in ["1", "+1.", ".5", "500m", "2Gi", "1k", "1E", "1e3", "1E-3", "3Ei"] {
            assert!(matches!(Quantity::parse(good), Some(Quantity::Amount(_))), "{good}");
        }
        for bad in ["", ".", "Gi", "1K", "1GB", "1gi", "1 Gi", "1e", "1.2.3", "1e3Gi", "inf"] {
            assert_eq!(Quantity::parse(bad), None, "{bad}");
        }
        assert_eq!(Quantity::parse("1e1.5"), Some(Quantity::Unreadable));
    }
}
