"""Goals as the text of requests. `prolog/bridge/goals.pl` and `answers.pl` describe what is written here."""

from __future__ import annotations

import functools
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from .encoder import Encoder, atom
from .errors import ConversionError
from .printing import quoted
from .terms import Term, Var

_NAME_THEM = 'an input goes by the name of its variable, as in once("p(X)", X=1); for a dict, write **inputs'
# What stands here for the options of pyswip and Janus.
_OTHER_OPTIONS = {
    **dict.fromkeys(("maxresult", "limit"), "use all(goal, limit=n), or once(goal) for the first answer"),
    "catcherrors": "an error always raises PrologError",
    "normalize": "answers are always dicts of Python values",
    "inputs": _NAME_THEM,
    "truth_vals": "an answer says whether it is `undefined`",
}


class Query(NamedTuple):
    text: str
    known: Sequence[Var]  # the variables in its inputs, which come back as themselves while they are unbound
    open_inputs: Sequence[str | int] = ()  # the names or positions of the inputs that hold variables
    given: Mapping[str, Any] = {}  # the named inputs


def of_goal(goal: str | Term, inputs: dict[str, Any], room: int, unnamed: Sequence[Any] = ()) -> Query:
    """A goal whose answers name its variables. `unnamed` are further arguments, which are a mistake."""
    if unnamed:
        raise ConversionError(_NAME_THEM)
    if isinstance(goal, str) and not inputs:
        return _of_text(goal) if len(goal) < 1000 else _of_text.__wrapped__(goal)
    encoder = Encoder(room)
    if isinstance(goal, str):
        bindings, open_inputs = _bindings(inputs, encoder)
        question = f"text({_string(goal)},{bindings},[{','.join(map(atom, open_inputs))}])"
        return _query(question, encoder, open_inputs, inputs)
    if inputs or not isinstance(goal, Term):
        raise ConversionError("a goal is text with named inputs, or a Term with its inputs as arguments")
    return _of_term(goal, encoder)


@functools.lru_cache(maxsize=256)
def _of_text(goal: str) -> Query:
    return Query(f"query(text({_string(goal)},[],[]),[],[])", ())


def _of_term(goal: Term, encoder: Encoder) -> Query:
    """Its answers hold its named variables. An argument with any other variable in it is an open input."""
    arguments, open_inputs = [], []
    for index, argument in enumerate(goal.args):
        unnamed_before = encoder.unnamed_count
        text = encoder.text(argument)
        if encoder.unnamed_count > unnamed_before and text != "_":
            text = encoder.place_for(text)
            open_inputs.append(index)
        arguments.append(text)
    outputs = [f"{atom(each.name)},{text}" for each, text in encoder.variables.items() if not each.name.startswith("_")]
    outputs += [f"{index},{arguments[index]}" for index in open_inputs]
    return _query(f"term({atom(goal.name)}({','.join(arguments)}),[{','.join(outputs)}])", encoder, open_inputs)


def of_clause(action: str, clause: str | Term, inputs: dict[str, Any], room: int, unnamed: Sequence[Any]) -> Query:
    """The goal `action(clause)`."""
    if unnamed:
        raise ConversionError(_NAME_THEM)
    encoder = Encoder(room)
    if isinstance(clause, str):
        return _query(f"clause({action},{_string(clause)},{_bindings(inputs, encoder)[0]})", encoder)
    if inputs or not isinstance(clause, Term):
        raise ConversionError("a clause is text with named inputs, or a Term with its inputs as arguments")
    # Prolog tells `name()` from `name`, and only the second is a clause.
    text = encoder.text(clause if clause.args else clause.name)
    return _query(f"term(:(pybridge_calls,change({action},{text})),[])", encoder)


def of_call(predicate: str | Term, arguments: Sequence[Any], room: int, *, output: bool) -> Query:
    """A predicate on these arguments, and with `output` on one more, whose value is the answer."""
    encoder = Encoder(room)
    texts = [encoder.text(argument) for argument in arguments] + (["Out"] if output else [])
    if isinstance(predicate, Term):
        goal = f"call({','.join([encoder.text(predicate), *texts])})"
    else:
        module, name = split_module(predicate)
        goal = f":({atom(module)},{atom(name)}({','.join(texts)}))" if texts else f":({atom(module)},{atom(name)})"
    return _query(f"term({goal},[{'Out' if output else ''}])", encoder)


def split_module(predicate: str) -> tuple[str, str]:
    """The module and the name in "module:name". The module is `user` if none is given."""
    if not isinstance(predicate, str):
        raise ConversionError(f"a predicate's name is text, not {predicate!r}")
    module, colon, name = predicate.partition(":")
    return (module, name) if colon and module.isidentifier() and name else ("user", predicate)


def _bindings(inputs: dict[str, Any], encoder: Encoder) -> tuple[str, list[str]]:
    bindings, open_inputs = [], []
    for name, value in inputs.items():
        if name[:1].islower():
            advice = _OTHER_OPTIONS.get(name, "an input has the name of its variable, which starts with a capital")
            raise ConversionError(f"there is no option {name}= here; {advice}")
        variables_before = encoder.variable_count
        bindings.append(f"=({atom(name)},{encoder.text(value)})")
        if encoder.variable_count > variables_before:
            open_inputs.append(name)
    return f"[{','.join(bindings)}]", open_inputs


def _query(
    question: str, encoder: Encoder, open_inputs: Sequence[str | int] = (), given: Mapping[str, Any] = {}
) -> Query:
    setup = encoder.setup()
    text = f"query({question},{setup},[{','.join(encoder.variables.values())}])"
    return Query(text, list(encoder.variables), open_inputs, given)


def _string(text: str) -> str:
    return quoted(text, '"')
