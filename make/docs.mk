.PHONY: docs

# Writes docs/rules from the rules' source.
docs:
	UPDATE_DOCS=1 $(CARGO) test --test rules pages_are_up_to_date
