# The Erlang module with which `export-schema` reads an installed EMQX.

.PHONY: erlang lint-erlang

SCHEMA_DUMP := xtask/src/export_schema/schema_dump.erl

# The library modules that it calls. Dialyzer learns these in seconds, and all of OTP's core in minutes.
OTP_MODULES := application code erlang file filelib filename io_lib lists maps unicode
OTP_BEAMS = erl -noshell -eval '[io:format("~s ", [code:where_is_file(M ++ ".beam")]) || M <- init:get_plain_arguments()], halt().' -extra $(OTP_MODULES)

erlang:
	@scripts/tools.sh erl erlc dialyzer

test: erlang

lint: lint-erlang

lint-erlang: erlang
	mkdir -p target/erlang
	erlc -Werror +warn_missing_spec_all +warn_export_vars +debug_info -o target/erlang $(SCHEMA_DUMP)
	dialyzer --quiet --build_plt --output_plt target/erlang/otp.plt -Wno_unknown $$($(OTP_BEAMS))
	dialyzer --quiet --plt target/erlang/otp.plt -Wunmatched_returns -Werror_handling target/erlang/schema_dump.beam
