.PHONY: docs

# Writes docs/rules from the rules' source.
docs: toolchain
	UPDATE_DOCS=1 cargo test --test rules pages_are_up_to_date
