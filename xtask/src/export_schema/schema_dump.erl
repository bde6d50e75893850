%% Writes what an EMQX release's schema modules return, as JSON. It interprets nothing: dump.rs reads the result.
%% It runs on the release's own Erlang, which may be OTP 25 and so have no `json' module.
-module(schema_dump).

-export([main/1]).

-type json() :: atom() | number() | binary() | [json()] | #{atom() | binary() => json()}.
-type struct() :: {module(), Name :: term()}.

%% Takes the root schema module, the file to write, and the release's `ebin' folders.
-spec main([string()]) -> ok.
main([Root, Output | Folders]) ->
    ok = code:add_pathsz(Folders),
    %% The schema finds gateways, connectors and actions among the loaded applications. Loading starts none.
    Applications = [File || Folder <- Folders, File <- filelib:wildcard("emqx*.app", Folder)],
    lists:foreach(fun(File) -> ok = load(list_to_atom(filename:rootname(File))) end, Applications),
    Module = list_to_atom(Root),
    Roots = [field(Module, root(Entry)) || Entry <- Module:roots()],
    ok = file:write_file(Output, encode(#{roots => Roots, structs => maps:values(structs(Roots, #{}))})).

-spec load(atom()) -> ok | {error, term()}.
load(Application) ->
    case application:load(Application) of
        {error, {already_loaded, _}} -> ok;
        Result -> Result
    end.

-spec root(term()) -> {term(), term()}.
root({Name, Schema}) -> {Name, Schema};
root(Name) -> {Name, {ref, Name}}.

%% Adds every struct that can be reached from a part of the dump.
-spec structs(term(), #{struct() => map()}) -> #{struct() => map()}.
structs({struct, Module, Name}, Found) when not is_map_key({Module, Name}, Found) ->
    Fields = [field(Module, Field) || Field <- fields(Module:fields(Name))],
    Struct = #{module => Module, name => text(Name), fields => Fields, converter => converter(Module, Name)},
    structs(Fields, Found#{{Module, Name} => Struct});
structs(Parts, Found) when is_list(Parts) -> lists:foldl(fun structs/2, Found, Parts);
structs(Parts, Found) when is_map(Parts) -> structs(maps:values(Parts), Found);
structs(_, Found) -> Found.

-spec fields(list() | #{fields := list(), _ => _}) -> list().
fields(#{fields := Fields}) -> Fields;
fields(Fields) -> Fields.

%% The callback is optional, and need not have a clause for every struct.
-spec converter(module(), term()) -> json().
converter(Module, Name) ->
    try Module:root_converter(Name) of
        Converter -> functions(Converter)
    catch
        error:Reason when Reason =:= undef; Reason =:= function_clause -> []
    end.

-spec field(module(), {term(), term()}) -> map().
field(Module, {Name, Schema}) ->
    Get = fun(Key) -> property(Schema, Key) end,
    #{
        name => text(Name),
        type => type(Module, Get(type)),
        aliases => [text(Alias) || is_list(Get(aliases)), Alias <- Get(aliases)],
        default => value(Get(default)),
        required => Get(required) =:= true,
        skip_if_absent => Get(required) =:= {false, recursively},
        deprecated => not lists:member(Get(deprecated), [undefined, false]),
        converter => functions(Get(converter)),
        validator => functions(Get(validator))
    }.

-spec property(term(), atom()) -> term().
property(Schema, Key) when is_function(Schema, 1) -> Schema(Key);
property(Schema, Key) when is_map(Schema) -> maps:get(Key, Schema, undefined);
property(Type, type) -> Type;
property(_, _) -> undefined.

-spec type(module(), term()) -> term().
type(Module, {ref, Name}) -> {struct, Module, Name};
type(_, {ref, Module, Name}) -> {struct, Module, Name};
type(Module, Name) when is_list(Name) -> {struct, Module, Name};
type(Module, {lazy, Type}) -> type(Module, Type);
type(Module, {array, Type}) -> #{array => type(Module, Type)};
type(Module, {map, Key, Type}) ->
    #{map => #{values => type(Module, Type), key_validator => functions(property(Key, validator))}};
type(Module, {union, Members, _Title}) -> type(Module, {union, Members});
type(Module, {union, Members}) ->
    Types = [type(Module, Member) || Member <- members(Module, Members)],
    #{union => #{members => Types, selector => functions(Members)}};
type(_, {enum, Symbols}) -> #{enum => Symbols};
type(_, Type) -> reflected(Type).

-spec members(module(), list() | fun((all_union_members) -> list())) -> list().
members(Module, Selector) when is_function(Selector) ->
    [listed(Module, Member) || Member <- Selector(all_union_members)];
members(_, Members) -> Members.

%% Some selectors list a struct by its bare name, which elsewhere would be a symbol.
-spec listed(module(), term()) -> term().
listed(Module, Name) when is_atom(Name) ->
    try Module:fields(Name) of
        _ -> {ref, Name}
    catch
        error:_ -> Name
    end;
listed(_, Type) -> Type.

%% A type of the typerefl library: its name and those that it is an alias of, what reads its strings, and its parts.
-spec reflected(term()) -> json().
reflected(Symbol) when is_atom(Symbol); is_integer(Symbol) -> #{enum => [Symbol]};
reflected({'$type_refl', #{name := Name} = Type}) ->
    #{reflected => #{
        names => names(text(Name), maps:get(definition, Type, [])),
        reader => functions(maps:get(from_string, Type, undefined)),
        parts => [reflected(Part) || Part <- maps:get(args, Type, [])]
    }};
reflected(_) -> opaque.

%% After the type's own aliases come those of its parts.
-spec names(binary(), term()) -> [binary(), ...].
names(Name, [{Alias, Meaning} | Rest]) ->
    [Name | [Next || text(Alias) =:= Name, Next <- names(text(Meaning), Rest)]];
names(Name, _) -> [Name].

%% A field may have one function or a list of them.
-spec functions(term()) -> [json()].
functions(Function) when is_function(Function) ->
    [maps:with([module, name], maps:from_list(erlang:fun_info(Function)))];
functions(Functions) when is_list(Functions) -> [It || F <- Functions, is_function(F), It <- functions(F)];
functions(_) -> [].

-spec value(term()) -> json().
value(undefined) -> null;
value(Value) when is_atom(Value); is_number(Value); is_binary(Value) -> Value;
value(Map) when is_map(Map) -> maps:from_list([{text(Key), value(Value)} || {Key, Value} <- maps:to_list(Map)]);
value(List) when is_list(List) ->
    case List =/= [] andalso io_lib:printable_list(List) of
        true -> text(List);
        false -> [value(Element) || Element <- List]
    end;
value(_) -> <<"<built-in>">>.

-spec text(term()) -> binary().
text(Name) when is_atom(Name) -> atom_to_binary(Name);
text(Name) when is_binary(Name); is_list(Name) -> <<_/binary>> = unicode:characters_to_binary(Name);
text(Name) -> text(io_lib:format("~0p", [Name])).

-spec encode(term()) -> iodata().
encode({struct, Module, Name}) -> encode(#{struct => #{module => Module, name => text(Name)}});
encode(Word) when Word =:= true; Word =:= false; Word =:= null -> text(Word);
encode(Number) when is_number(Number) -> text(Number);
encode(List) when is_list(List) -> [$[, lists:join($,, [encode(Element) || Element <- List]), $]];
encode(Map) when is_map(Map) ->
    [${, lists:join($,, [[encode(text(Key)), $:, encode(Value)] || {Key, Value} <- maps:to_list(Map)]), $}];
encode(Text) -> [$", [escape(Byte) || <<Byte>> <= text(Text)], $"].

-spec escape(byte()) -> byte() | io_lib:chars().
escape(Byte) when Byte < $\s; Byte =:= $"; Byte =:= $\\ -> io_lib:format("\\u~4.16.0b", [Byte]);
escape(Byte) -> Byte.
