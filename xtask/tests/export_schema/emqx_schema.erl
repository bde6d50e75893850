%% A tiny schema with each form that EMQX's schema modules use. The types are spelt out as the hocon and typerefl
%% libraries would build them, so that the test needs neither.
-module(emqx_schema).

-export([roots/0, fields/1, root_converter/1, to_duration_s/1, to_colour/1, tidy/2, is_short/1]).

roots() ->
    {ok, Gateways} = application:get_env(emqx, gateways),
    [node, {listeners, {map, #{validator => fun ?MODULE:is_short/1}, {union, fun listener/1, undefined}}}] ++
        [{Name, #{type => {ref, ?MODULE, "tcp"}, required => {false, recursively}}} || Name <- Gateways].

listener(all_union_members) -> [off, {ref, "tcp"}, quic].

root_converter("tcp") -> fun(Value, _) -> Value end.

fields(node) ->
    [
        {cookie, #{type => string(), required => true, validator => [fun ?MODULE:is_short/1, fun(_) -> ok end]}},
        {motto, #{type => string(), default => "\"é\"\n", converter => fun ?MODULE:tidy/2}},
        {role, #{type => {enum, [core, replicant]}, default => core, aliases => [db_role]}},
        {pool, fun
            (type) -> alias("pos_integer()", type("1..inf"), #{});
            (default) -> erlang:system_info(schedulers) * 4;
            (_) -> undefined
        end},
        {log, #{type => type("boolean()"), default => os:getenv("EMQX_LOG") =/= false}},
        {old, #{type => type("term()"), deprecated => {since, "5.1.0"}}}
    ];
fields("tcp") ->
    [
        {"idle", #{
            type => alias("string()", type("0..60"), #{from_string => fun ?MODULE:to_duration_s/1}),
            default => <<"15s">>
        }},
        {"colour", alias("colour()", type("0..255"), #{from_string => fun ?MODULE:to_colour/1})},
        {"limit", either(type("1..9"), either(none, infinity))},
        {"steps", #{type => {array, {union, [infinity, type("integer()")]}}, default => [100, 10]}},
        {"headers", #{type => type("#{binary() => binary()}"), default => #{accept => <<"*/*">>}}},
        {"pair", #{type => type("{a, b}", [a, b]), default => {a, b}}},
        {"next", {lazy, {ref, "tcp"}}}
    ];
fields(quic) ->
    #{fields => [{versions, type("[1..2]", [type("1..2")])}]}.

type(Name) -> type(Name, []).

type(Name, Parts) -> {'$type_refl', #{name => Name, args => Parts}}.

string() -> alias("string()", type("[char()]"), #{}).

either(Left, Right) -> type(name(Left) ++ " | " ++ name(Right), [Left, Right]).

alias(Name, {Tag, Type} = Meaning, More) ->
    {Tag, maps:merge(Type, More#{name => Name, definition => [{Name, name(Meaning)}]})}.

name({_, #{name := Name}}) -> Name;
name(Symbol) -> atom_to_list(Symbol).

%% The export names these and must never call them.
to_duration_s(_) -> error(called).
to_colour(_) -> error(called).
tidy(_, _) -> error(called).
is_short(_) -> error(called).
