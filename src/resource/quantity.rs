use serde_json::Value;

/// The amount that a Kubernetes quantity such as `5Gi` or `500m` stands for.
pub(crate) fn quantity(json: &Value) -> Option<f64> {
    let Some(text) = json.as_str() else { return json.as_f64() };
    let (number, suffix) = text.split_at(text.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len());
    let power = |prefix: &str| {
        ["K", "M", "G", "T", "P", "E"].iter().zip(1..).find(|(it, _)| **it == prefix).map(|(_, n)| n)
    };
    let amount: f64 = number.parse().ok()?;
    Some(match (suffix, suffix.strip_suffix('i')) {
        ("", _) => amount,
        ("m", _) => amount / 1000.0,
        ("k", _) => amount * 1000.0,
        (_, Some(binary)) => amount * 1024_f64.powi(power(binary)?),
        (decimal, None) => amount * 1000_f64.powi(power(decimal)?),
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::quantity;

    #[test]
    fn spellings_of_one_amount_are_equal() {
        assert_eq!(quantity(&json!("1Gi")), quantity(&json!("1024Mi")));
        assert_eq!(quantity(&json!("2000m")), quantity(&json!(2)));
        assert_eq!(quantity(&json!("1e3")), quantity(&json!("1k")));
        assert_eq!(quantity(&json!("5GB")), None);
    }
}
