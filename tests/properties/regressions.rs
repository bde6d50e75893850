//! Inputs on which a fuzz target once failed.

use crate::invariants::{self, Releases};

#[test]
fn a_value_that_quoting_does_not_mend_is_left_alone() {
    let object = Releases(103).resource("i:i:::::0\n::::::::::::c", &[]);
    assert_eq!(emqx_policy::unstable::fix(&object, None, &Releases(103).settings()).1, []);
    invariants::config_text("i:i:::::0\n::::::::::::c", Releases(103));
}
