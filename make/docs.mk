.PHONY: docs snapshots

docs: toolchain ## Write docs/rules from the rules' source, and the chart's generated files
	UPDATE_DOCS=1 cargo test --locked --workspace --test rules pages_are_up_to_date
	UPDATE_DOCS=1 cargo test --locked --workspace --test packaging the_chart_is_up_to_date

snapshots: toolchain ## Write tests/rules/snapshots from what the rules say
	INSTA_UPDATE=always cargo test --locked --workspace --test rules output_is_as_reviewed
