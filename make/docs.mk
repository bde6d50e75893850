.PHONY: docs

docs: toolchain ## Write docs/rules from the rules' source
	UPDATE_DOCS=1 cargo test --locked --workspace --test rules pages_are_up_to_date
