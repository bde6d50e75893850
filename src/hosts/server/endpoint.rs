//! The paths at which resources are judged.

#[derive(Clone, Copy)]
pub(super) enum Endpoint {
    Validate,
    Mutate,
    Provider,
}

impl Endpoint {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Validate => "validate",
            Self::Mutate => "mutate",
            Self::Provider => "provider",
        }
    }
}
