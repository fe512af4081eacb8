:- module(latin_chains, [chain/5]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../core/masks').
:- use_module('../tutor/board').
:- use_module(board).
:- set_prolog_flag(optimise, true).

/** <module> Alternating inference chains

A candidate is Cell-Value. Two candidates have a strong link if at least one
is true: they are the only two of a cell, or the only two places for a value in
a unit. They have a weak link if at most one is true: they share a cell, or
they are the same value in cells that see each other.

A chain is a list of candidates whose links are strong, weak, strong, and so
on, and end with a strong one. If its first candidate is false, the second is
true, so the third is false, and in the end the last is true. So at least one
end is true, and any candidate with a weak link to both ends is false.

    Sort    Name               Strong links     Weak links
    x       X-chain            within a unit    within a unit
    xy      XY-chain           within a cell    within a unit
    any     alternating chain  both             both

The search numbers the candidates, so that a set of them is a mask. It finds
where the chains of two strong links can end, then those of three, and so on.
So the first useful chain is a shortest one.
*/

% The most strong links in a chain; a person would find a longer one harder than a supposition. On a
% small grid a supposition is soon refuted, and longer chains would leave no puzzle that needs one.
longest(Size, Links) :-
    ( Size < 8 -> Links = 2 ; Links = 10 ).

%!  chain(+Sort:atom, ?Chain:list(pair), +Board, -Changes:list, -Because) is semidet.
%
%   Chain is of that Sort, and rules out some candidate. If it is not given, it is a shortest one.

chain(Sort, Chain, Board, Changes, chain(Chain, Changes)) :-
    (   var(Chain)
    ->  shortest_chain(Sort, Board, Chain)
    ;   has_strong_links(Chain, Board)
    ),
    Chain = [First|_],
    last(Chain, Last),
    ruled_out(First, Last, Board, Changes).

% A weak link holds on any board, so only the strong ones are checked.
has_strong_links([], _).
has_strong_links([A, B|Chain], Board) :-
    msort([A, B], [Low, High]),
    once(strong_link(any, Board, Low, High)),
    has_strong_links(Chain, Board).

strong_link(Sort, Board, Cell-Low, Cell-High) :-
    Sort \== x,
    cell_with(Board, 2, Cell, Mask),
    mask_values(Mask, [Low, High]).
strong_link(Sort, Board, A-Value, B-Value) :-
    Sort \== xy,
    conjugate_pair(Board, Value, _, A, B).

% One of the two candidates is true. Changes remove what is weakly linked to both.
ruled_out(A-V, B-W, Board, Changes) :-
    (   V =:= W
    ->  common_peers(Board, [A, B], Peers),
        Mask is 1 << V,
        without(Board, Peers, Mask, Changes)
    ;   (   A =:= B
        ->  Both is (1 << V) \/ (1 << W),
            Possible = [A-Both]
        ;   NotW is \ (1 << W),
            NotV is \ (1 << V),
            Possible = [A-NotW, B-NotV]
        ),
        include(is_news(Board), Possible, Changes),
        Changes \== []
    ).

shortest_chain(Sort, Board, Chain) :-
    grid_size(Board, Size),
    findall(From-To,
            (   strong_link(Sort, Board, A, B),
                candidate_number(Size, A, M),
                candidate_number(Size, B, N),
                member(From-To, [M-N, N-M])
            ),
            Links),
    sort(Links, Distinct),
    group_pairs_by_key(Distinct, Partners),
    pairs_keys(Partners, Numbers),
    values_mask(Numbers, Starts),
    weak_links(Sort, Board, Weak),
    maplist(start(Weak, Starts), Partners, Nodes),
    new_table(Size, Ends),
    maplist(first_ends(Ends), Partners),
    longest(Size, Longest),
    lengthen(Longest, Size, Nodes, [Ends], Start, End, Tables),
    trace_back(Tables, Start, End, Partners, Weak, Path),
    maplist(candidate_number(Size), Chain, Path).

% Either of the candidate and its Number gives the other.
candidate_number(Size, Cell-Value, Number) :-
    (   var(Number)
    ->  Number is (Cell - 1) * Size + Value
    ;   Cell is (Number - 1) // Size + 1,
        Value is (Number - 1) mod Size + 1
    ).

% A table has an argument for each candidate.
new_table(Size, Table) :-
    Count is Size * Size * Size,
    compound_name_arity(Table, candidates, Count).

% The table Weak has, for each candidate, the set of those that are weakly linked to it.
weak_links(Sort, Board, Weak) :-
    grid_size(Board, Size),
    new_table(Size, Weak),
    findall(Cell-Mask, ( board_mask(Board, Cell, Mask), popcount(Mask) > 1 ), Open),
    foldl(add_candidates(Size), Open, 0, Alive),
    maplist(cell_weak_links(Sort, Board, Size, Alive, Weak), Open).

add_candidates(Size, Cell-Mask, Set0, Set) :-
    Set is Set0 \/ (Mask << ((Cell - 1) * Size)).

cell_weak_links(Sort, Board, Size, Alive, Weak, Cell-Mask) :-
    peer_set(Board, Cell, Peers),
    Offset is (Cell - 1) * Size,
    ( Sort == any -> InCell = Mask ; InCell = 0 ),
    mask_values(Mask, Values),
    maplist(weak_set(Weak, Offset, InCell, Peers, Alive), Values).

weak_set(Weak, Offset, InCell, Peers, Alive, Value) :-
    Set is ((Peers << Value) /\ Alive) \/ ((InCell /\ \ (1 << Value)) << Offset),
    Number is Offset + Value,
    arg(Number, Weak, Set).

% Shifted left by a value, Set holds that value's candidate in each peer of Cell.
peer_set(Board, Cell, Set) :-
    grid_size(Board, Size),
    peers(Board, Cell, Peers),
    add_peers(Peers, Size, 0, Set).

add_peers([], _, Set, Set).
add_peers([Peer|Peers], Size, Set0, Set) :-
    Set1 is Set0 \/ (1 << ((Peer - 1) * Size)),
    add_peers(Peers, Size, Set1, Set).

% A chain that begins at Start can go on as one that begins at any of Nexts. It is
% useful if it ends in Targets: those that have a weak link in common with Start.
start(Weak, Starts, Start-Partners, start(Start, Nexts, Targets)) :-
    union_of(Partners, Weak, 0, Reached),
    NextSet is Reached /\ Starts,
    mask_values(NextSet, Nexts),
    arg(Start, Weak, VictimSet),
    mask_values(VictimSet, Victims),
    Itself is 1 << Start,
    union_of(Victims, Weak, Itself, Seen),
    Targets is Seen xor Itself.

union_of([], _, Set, Set).
union_of([Number|Numbers], Table, Set0, Set) :-
    arg(Number, Table, More),
    Set1 is Set0 \/ More,
    union_of(Numbers, Table, Set1, Set).

first_ends(Ends, Start-Partners) :-
    values_mask(Partners, Set),
    arg(Start, Ends, Set).

% Each of Tables0 says where the chains of one length can end, the longest first. Add tables
% until a chain from Start to End is useful. Tables are then those of the shorter lengths.
lengthen(Longest, Size, Nodes, Tables0, Start, End, Tables) :-
    length(Tables0, Length),
    Length < Longest,
    Tables0 = [Shorter|_],
    new_table(Size, Longer),
    maplist(longer_ends(Shorter, Longer), Nodes),
    (   member(start(Start, _, Targets), Nodes),
        arg(Start, Longer, Ends),
        Useful is Ends /\ Targets,
        Useful =\= 0
    ->  End is lsb(Useful),
        Tables = Tables0
    ;   lengthen(Longest, Size, Nodes, [Longer|Tables0], Start, End, Tables)
    ).

longer_ends(Shorter, Longer, start(Start, Nexts, _)) :-
    union_of(Nexts, Shorter, 0, Ends),
    arg(Start, Longer, Ends).

% Follow the tables from Start, always to a candidate from which End can still be reached.
trace_back([], Start, End, _, _, [Start, End]).
trace_back([Table|Tables], Start, End, Partners, Weak, [Start, Partner|Path]) :-
    memberchk(Start-Own, Partners),
    member(Partner, Own),
    arg(Partner, Weak, Nexts),
    mask_value(Nexts, Next),
    arg(Next, Table, Ends),
    nonvar(Ends),
    mask_value(Ends, End),
    !,
    trace_back(Tables, Next, End, Partners, Weak, Path).
