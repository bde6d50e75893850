//! The built module, in the runtime that Kubewarden uses, answers every case exactly as the library does.

use module_host::Module;
use serde_json::{Value, json};

use crate::{case, ensure, for_each_case, review, settings_for};

#[test]
fn the_module_agrees_with_the_library() {
    let module = Module::built().unwrap();
    for_each_case(|rule, case| {
        let (object, old) = (case.object(), case.old());
        [false, true].into_iter().try_for_each(|mutate| {
            let mut settings = settings_for(rule, case.settings());
            settings["mutate"] = mutate.into();
            let native = review(&object, old.as_ref(), &settings);
            let answer = module
                .validate(&case::request(&object, old.as_ref()), &settings)
                .map_err(|error| format!("{error:#}"))?;
            let warnings = answer["warnings"].as_array().cloned().unwrap_or_default();
            let got: Value =
                json!([answer["accepted"], answer["message"], warnings, answer["mutated_object"]]);
            let expected = json!([native.allowed, native.denial(), native.warnings(), native.mutated_object]);
            ensure(got == expected, || format!("the module says {got}, the library {expected}"))
        })
    });
}
