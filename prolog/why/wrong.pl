:- module(pybridge_why_wrong, [wrong_answer/7, choice_ends/4]).
:- set_module(base(system)).
:- use_module(library(lists)).
:- use_module(nodes).
:- use_module(paths).
:- use_module(reasons).
:- use_module(sources).
:- use_module(texts, [focus_on/3]).

/** <module> Where a goal that is true got an answer that is wrong
*/

%!  wrong_answer(+Watch:dict, +Replay:dict, +Options:list, +Proof, -Path, -Summary:string, -Ends:list) is semidet.
%
%   Options are those of explanation/2. It follows the smallest wrong part that was not already in
%   the goal's arguments, and fails if there is no such part and the answer is not a further one.

wrong_answer(Watch, Replay, Options, Proof, Path, Summary, Ends) :-
    watch{asked: Goal-_, previous: Previous} :< Watch,
    (   memberchk(further, Options),
        Previous \== none
    ->  path_to_choice(Previous, Proof, Path, Rival),
        choice_ends(Path, Rival, Choice, Ends),
        format(string(Summary), 'The goal has a further answer, for which ~w.', [Choice])
    ;   memberchk(wrong(Parts), Options),
        node_goal(Proof, Answer),
        member(Part, Parts),
        nonvar(Part),
        \+ holds(Goal, Part),
        holds(Answer, Part)
    ->  path_to_part(Replay, Proof, Part, Maker),
        wrong_part(Replay, Options, Part, Maker, Path, Summary, Ends)
    ).

% Maker is the path to the call that made Part.
wrong_part(_, Options, _, Maker, Path, Summary, Ends) :-
    memberchk(surplus, Options),
    surplus_path(Maker, Path, Rival),
    !,
    choice_ends(Path, Rival, Choice, Ends),
    format(string(Summary), 'The goal is true, but collects an item too many, for which ~w.', [Choice]).
wrong_part(Replay, _, _, Maker, Path, Summary, Ends) :-
    last(Maker, Collector),
    arg(3, Collector, collecting),
    node_goal(Collector, findall(_, _, _)),
    node_steps(Collector, [Failed]),
    arg(1, Failed, false),
    !,
    last_call(Replay, Failed, Below, Where, Reason, Ends),
    append(Maker, Below, Path),
    node_text(Failed, [], Text),
    format(string(Start), 'The goal is true, but its answer is wrong: findall/3 finds nothing, because ~w fails', [Text]),
    sentence(Start, Where, Reason, Summary).
wrong_part(_, Options, Part, Path, Path, Summary, [End]) :-
    last(Path, Maker),
    node_goal(Maker, Goal),
    once(( focus_on(Part, Goal, Focus) ; Focus = [] )),
    giver(Maker, Focus, Text, End),
    (   memberchk(wrong([Smallest|_]), Options),
        Smallest == Part
    ->  Words = 'the wrong part comes from'
    ;   Words = 'the term that holds the wrong part is put together by'
    ),
    format(string(Summary), 'The goal is true, but its answer is wrong, and ~w ~w.', [Words, Text]).

giver(Node, Focus, Text, end(Place, Remark)) :-
    node_text(Node, Focus, Text),
    node_place(Node, Place),
    format(string(Remark), 'gives ~w', [Text]).

% A findall/3 on the path collected an answer too many, and Path leads to the user's call that gave it on
% backtracking. That answer is the next node of the path. If there is none, we look for a repeated answer.
surplus_path([Node|Below], [Node|Path], Rival) :-
    (   arg(3, Node, collecting),
        node_steps(Node, Steps),
        nextto(Earlier, Later, Steps),
        (   Below = [Answer|_]
        ->  same_term(Later, Answer)
        ;   node_goal(Earlier, First),
            node_goal(Later, Second),
            First =@= Second
        ),
        path_to_choice(Earlier, Later, Path, Rival),
        last(Path, Choice),
        arg(3, Choice, rules)
    ->  true
    ;   surplus_path(Below, Path, Rival)
    ).

%!  choice_ends(+Path, +Rival, -Phrase:string, -Ends:list) is det.
%
%   Path and Rival are from path_to_choice/4. Where two clauses answer one call, both are ends:
%   the fault may be a missing test in the later one, or a missing cut in the earlier one.

choice_ends(Path, Rival, Phrase, [End|Others]) :-
    last(Path, Choice),
    giver(Choice, [], Text, End),
    node_place(Rival, Place),
    (   End \= end(Place, _),
        is_shown(Place),
        Place = _:Line
    ->  format(string(Phrase), 'Prolog goes back to ~w, which the clause on line ~d has answered already', [Text, Line]),
        Others = [end(Place, "has answered that call already, and does not cut")]
    ;   format(string(Phrase), 'Prolog goes back to ~w', [Text]),
        Others = []
    ).
