package emqxpolicy_test

import data.emqxpolicy

keys contains key if {
	some review in data.reviews
	key := emqxpolicy.key with input as review
}

# What a constraint says of one of reviews.yaml while the provider is in some state.
said(name, report, provider) := [violation.msg | some violation in violations] if {
	request := object.union(data.reviews[name], {"provider": provider, "parameters": {"report": report}})
	violations := emqxpolicy.violation with input as request
}

says(name, report, provider, words) if {
	some message in said(name, report, provider)
	contains(message, words)
}

failing := {"stopped", "refusing", "never recorded"}

test_a_mended_resource_is_admitted if {
	said("mended", "errors", "working") == []
}

test_an_error_denies_on_creation_on_update_and_under_audit if {
	every name in ["broken", "breaking", "audited", "by_the_operator"] {
		says(name, "errors", "working", "[template-without-spec]")
		not says(name, "warnings", "working", "[template-without-spec]")
	}
}

test_an_old_or_unenforced_error_only_warns if {
	every name in ["annotating", "scaling", "unenforced"] {
		said(name, "errors", "working") == []
		says(name, "warnings", "working", "[template-without-spec]")
	}
}

test_a_failing_provider_denies if {
	every provider in failing {
		every name in ["mended", "scaling", "by_another"] {
			says(name, "errors", provider, "could not judge this resource")
		}
	}
}

test_a_failure_is_explained if {
	says("mended", "errors", "stopped", "refused")
	says("mended", "errors", "refusing", "--max-body")
	says("mended", "errors", "never recorded", "gave no answer")
	says("misconfigured", "errors", "working", "the nearest valid one is `enforce`")
}

test_a_failing_provider_traps_nothing if {
	every provider in failing {
		every name in ["deleting", "finalizing", "annotating", "by_the_operator", "by_a_listed_account", "unenforced"] {
			said(name, "errors", provider) == []
		}
		says("unenforced", "warnings", provider, "could not judge this resource")
	}
}

test_an_answer_to_another_question_is_a_failure if {
	answer := {"responses": [["another key", {"errors": [], "warnings": []}]], "errors": [], "system_error": ""}
	says("mended", "errors", "working", "gave no answer") with emqxpolicy.answer as answer
}

test_no_message_holds_the_key if {
	every provider in failing | {"working"} {
		every name, _ in data.reviews {
			not says(name, "errors", provider, "hunter2")
			not says(name, "warnings", provider, "hunter2")
		}
	}
}

test_an_error_that_quotes_the_key_is_cleaned if {
	key := emqxpolicy.key with input as data.reviews.mended
	answer := {"responses": null, "errors": null, "system_error": concat(" ", ["cannot send", key])}
	messages := said("mended", "errors", "working") with emqxpolicy.answer as answer
	messages == ["emqx-policy could not judge this resource: cannot send (the resource)"]
}

test_the_key_holds_only_what_rules_read if {
	key := emqxpolicy.key with input as data.reviews.annotating
	request := json.unmarshal(key).request
	object.keys(request) == {"operation", "object", "oldObject"}
	object.keys(request.object) == {"apiVersion", "kind", "metadata", "spec"}
	request.object.metadata == {
		"name": "broker",
		"namespace": "mqtt",
		"labels": {"team": "iot"},
		"annotations": {"ignore.emqx-policy/zero-replicants": "a reason"},
	}
}
