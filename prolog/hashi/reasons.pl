:- module(hashi_reasons, [words/4, claim/3, entry_name/3, misfit/4]).
:- use_module(library(apply)).
:- use_module(library(lists)).
:- use_module(library(pairs)).
:- use_module('../core/words').
:- use_module('../tutor/board').
:- use_module(board).
:- use_module(graph).

/** <module> The sentence and the figure of each of Hashi's techniques

tutor/tell.pl describes a figure. The board is the one before the move.
*/

%!  words(+Because, +Board, -Text:string, -Figure:list) is det.
%
%   Text gives the reason Because, and Figure shows it.

words(crossing(Link, Changes), Board, Text, [A, B|Ways]) :-
    ends(Board, Link, A, B),
    pairs_keys(Changes, Blocked),
    maplist(link_words(Board), Blocked, Names),
    length(Blocked, Count),
    short_sentence([ 'the bridge from ~w to ~w blocks the way from ~w'-[A, B, and(Names)],
                     'the bridge from ~w to ~w blocks the ~w ways that cross it'-[A, B, Count]
                   ], Text),
    ways(Board, Blocked, Ways).
words(full(Island, Missing, Changes), Board, Text, [At|Far]) :-
    island_words(Board, Island, At, Name),
    far_ends(Board, Island, Changes, Far),
    (   Missing =:= 0
    ->  sentence('~w has all its bridges, so it gets no more to ~w', [Name, or(Far)], Text)
    ;   sentence('~w needs only one more bridge, so it cannot have two to ~w', [Name, or(Far)], Text)
    ).
words(capacity(Island, Slack, Changes), Board, Text, [At|Near]) :-
    island_words(Board, Island, At, Name),
    need_words(Board, Island, Need),
    room_words(Board, Island, Near, Rooms),
    (   Near = [Only]
    ->  sentence('~w needs ~w, and has room only towards ~w', [Name, Need, Only], Text)
    ;   Slack =:= 0
    ->  sentence('~w needs ~w, and has room for just that many: ~w', [Name, Need, and(Rooms)], Text)
    ;   far_ends(Board, Island, Changes, Far),
        ( Far = [_] -> Each = '' ; Each = 'each of ' ),
        sentence('~w needs ~w, and has room for ~w. That is only one to spare, so at least one goes to ~w~w',
                 [Name, Need, and(Rooms), Each, and(Far)], Text)
    ).
words(isolation(Link, High, Members), Board, Text, Figure) :-
    ends(Board, Link, A, B),
    group_figure(Board, Members, [Link], Group, Figure),
    counted(High, bridge, Bridges),
    fewer_than(High, Amount),
    sentence('~w between ~w and ~w would finish ~w, cut off from the rest, so there is ~w',
             [Bridges, A, B, Group, Amount], Text).
words(only_way_out(Link, Members), Board, Text, Figure) :-
    ends(Board, Link, A, B),
    group_figure(Board, Members, [Link], Group, Figure),
    sentence('the only way out for ~w is a bridge from ~w to ~w', [Group, A, B], Text).
words(closed_segment(Link, Low, Tight, Members), Board, Text, Figure) :-
    ends(Board, Link, A, B),
    maplist(island_words(Board), Tight, _, Names),
    findall(Near, ( member(Island, Tight), neighbour(Board, Island, Near, _), is_undecided(Board, Near) ), Found),
    sort(Found, Links),
    group_figure(Board, Members, Links, Group, Figure),
    ( Low =:= 0 -> Which = 'a bridge' ; Which = 'a second bridge' ),
    ( Tight = [_] -> Whose = its ; Whose = their ),
    sentence('without ~w between ~w and ~w, ~w would need all ~w other room. \c
              That would finish ~w, cut off from the rest, so there is ~w',
             [Which, A, B, and(Names), Whose, Group, Which], Text).
words(blocked_exit(Link, Count, Members, Exits), Board, Text, Figure) :-
    ends(Board, Link, A, B),
    group_figure(Board, Members, [Link|Exits], Group, Figure),
    maplist(link_words(Board), Exits, Names),
    counted(Count, bridge, Bridges),
    fewer_than(Count, Amount),
    short_sentence([ 'the only ways out for ~w are ~w. With ~w between ~w and ~w, none is open, so there is ~w'-
                     [Group, and(Names), Bridges, A, B, Amount],
                     '~w between ~w and ~w would block every way out for ~w, so there is ~w'-
                     [Bridges, A, B, Group, Amount]
                   ], Text).
words(bottleneck(Link, Side), Board, Text, Figure) :-
    ends(Board, Link, A, B),
    group_figure(Board, Side, [Link], Group, Figure),
    sentence('every way from ~w to the rest leads from ~w to ~w, so those two are joined', [Group, A, B], Text).
words(shared_neighbours(Needy, Need, Shared, Supply, Changes), Board, Text, Figure) :-
    maplist(island_position(Board), Needy, NeedyAt),
    maplist(island_position(Board), Shared, SharedAt),
    findall(Claim, ( member(Change, Changes), change_words(Board, Change, Claim) ), Claims),
    Rest is Need - Supply,
    sentence('~w need ~w more bridges, and their shared neighbours ~w need only ~w. \c
              The other ~w must go elsewhere, so there is ~w',
             [and(NeedyAt), Need, and(SharedAt), Supply, Rest, and(Claims)], Text),
    findall(Link, ( member(Island, Needy), neighbour(Board, Island, Link, _), is_undecided(Board, Link) ), Links),
    ways(Board, Links, Ways),
    append([NeedyAt, SharedAt, Ways], Figure).
words(parity(Link, Side, Need, Count), Board, Text, Figure) :-
    ends(Board, Link, A, B),
    group_figure(Board, Side, [Link], Group, Figure),
    ( Need mod 2 =:= 0 -> Parity = even ; Parity = odd ),
    exactly(Count, Amount),
    sentence('~w bridge ends are missing from ~w, an ~w number, and each bridge among them gives two. \c
              Their only other open way is between ~w and ~w, so that has ~w',
             [Need, Group, Parity, A, B, Amount], Text).
words(chessboard(Link, Blacks, BlackNeed, Whites, WhiteNeed, Count), Board, Text, Figure) :-
    ends(Board, Link, A, B),
    exactly(Count, Amount),
    sentence('mark the unfinished islands that lead on from ~w with circles and squares, like a chessboard. \c
              Each open way joins a circle to a square, but ~w and ~w are both circles. \c
              The circles lack ~w bridge ends and the squares ~w, so those two have ~w',
             [A, A, B, BlackNeed, WhiteNeed, Amount], Text),
    painted(Board, Blacks, 1, BlackMarks),
    painted(Board, Whites, 2, WhiteMarks),
    ways(Board, [Link], Ways),
    append([BlackMarks, WhiteMarks, Ways], Figure).
words(crossed(Link, Other), Board, Text, [A, B, C, D]) :-
    ends(Board, Link, A, B),
    ends(Board, Other, C, D),
    sentence('the bridge from ~w to ~w crosses the one from ~w to ~w', [A, B, C, D], Text).
words(unreachable(Island), Board, Text, [At]) :-
    island_position(Board, Island, At),
    sentence('nothing can reach the island at ~w, as no other shares its row or column', [At], Text).
words(too_many(Island, Built), Board, Text, [At]) :-
    island_words(Board, Island, At, Name),
    sentence('~w has ~w bridges', [Name, Built], Text).
words(too_few(Island, Built, Room), Board, Text, [At]) :-
    island_words(Board, Island, At, Name),
    need_words(Board, Island, Need),
    room_words(Board, Island, _, Rooms),
    (   Rooms == []
    ->  sentence('~w needs ~w, but has no room left', [Name, Need], Text)
    ;   Built =:= 0
    ->  counted(Room, bridge, Bridges),
        sentence('~w has room for ~w in all: ~w', [Name, Bridges, and(Rooms)], Text)
    ;   sentence('~w needs ~w, but has room only for ~w', [Name, Need, and(Rooms)], Text)
    ).
words(cut_off(Members), Board, Text, Figure) :-
    group_figure(Board, Members, [], Group, Figure),
    sentence('no bridge can join ~w to the rest', [Group], Text).
words(odd_sum(Sum), _, Text, []) :-
    sentence('the numbers add up to ~w, which is odd, but every bridge has two ends', [Sum], Text).
words(too_few_bridges(Bridges, Islands), _, Text, []) :-
    Needed is Islands - 1,
    counted(Bridges, bridge, Most),
    sentence('the numbers allow ~w at most, but it takes ~w to join ~w islands', [Most, Needed, Islands], Text).
words(unequal_sides(Members, Need, Supply), Board, Text, Figure) :-
    painted(Board, Members, 1, Figure),
    Figure = [candidate(At, _, _)|_],
    sentence('paint the islands like a chessboard, so that every bridge joins black to white. \c
              The colour of ~w needs at least ~w bridge ends, and the other has at most ~w',
             [At, Need, Supply], Text).
words(small_side(Members, Ends, Islands), Board, Text, Figure) :-
    painted(Board, Members, 1, Figure),
    Figure = [candidate(At, _, _)|_],
    Needed is Islands - 1,
    sentence('paint the islands like a chessboard, so that every bridge joins black to white. \c
              The colour of ~w has at most ~w bridge ends, but it takes ~w bridges to join ~w islands',
             [At, Ends, Needed, Islands], Text).

ends(Board, Link, A, B) :-
    board_scene(Board, Graph),
    link_ends(Graph, Link, A, B).

island_words(Board, Island, At, Name) :-
    island(Board, Island, N, _),
    island_position(Board, Island, At),
    sentence('the ~w at ~w', [N, At], Name).

link_words(Board, Link, Text) :-
    ends(Board, Link, A, B),
    sentence('~w to ~w', [A, B], Text).

% Positions are where the links that are the keys of Pairs lead from Island.
far_ends(Board, Island, Pairs, Positions) :-
    findall(At,
            ( member(Link-_, Pairs), neighbour(Board, Island, Link, Other), island_position(Board, Other, At) ),
            Positions).

% As in "3 bridges", or "1 more bridge" if Island has some already.
need_words(Board, Island, Text) :-
    totals(Board, Island, N, Built, _),
    Missing is N - Built,
    ( Built =:= 0 -> Noun = bridge ; Noun = 'more bridge' ),
    counted(Missing, Noun, Text).

% Island has room for more bridges to the neighbours at Near. Each of Rooms is such as "2 to (1,3)".
room_words(Board, Island, Near, Rooms) :-
    findall(Link-Spare, ( neighbour(Board, Island, Link, _), spare(Board, Link, Spare), Spare > 0 ), Open),
    far_ends(Board, Island, Open, Near),
    maplist(bridges_to, Open, Near, Rooms).

bridges_to(_-Count, Far, Text) :-
    sentence('~w to ~w', [Count, Far], Text).

ways(Board, Links, Ways) :-
    findall(link(way, A-0, B-0), ( member(Link, Links), ends(Board, Link, A, B) ), Ways).

painted(Board, Islands, Colour, Marks) :-
    findall(candidate(At, 0, Colour), ( member(Island, Islands), island_position(Board, Island, At) ), Marks).

% Text names a group of islands, and Figure shows it with some Links.
group_figure(Board, Members, Links, Text, Figure) :-
    maplist(island_position(Board), Members, Cells),
    length(Cells, Count),
    (   Cells = [At]
    ->  sentence('the island at ~w', [At], Text)
    ;   Count =< 4
    ->  sentence('the islands at ~w', [and(Cells)], Text)
    ;   Cells = [At|_],
        sentence('the group of ~w islands that includes ~w', [Count, At], Text)
    ),
    ways(Board, Links, Ways),
    append(Cells, Ways, Figure).

%!  claim(+Change, +Board, -Text:string) is det.
%
%   Text says how many bridges a link has after Change.

claim(Change, Board, Text) :-
    change_words(Board, Change, Bridges),
    sentence('there is ~w', [Bridges], Text).

change_words(Board, Link-Kept, Text) :-
    ends(Board, Link, A, B),
    board_mask(Board, Link, Before),
    Mask is Before /\ Kept,
    amount(Mask, Amount),
    sentence('~w between ~w and ~w', [Amount, A, B], Text).

exactly(Count, Amount) :-
    Mask is 1 << Count,
    amount(Mask, Amount).

fewer_than(Count, Amount) :-
    Mask is (1 << Count) - 1,
    amount(Mask, Amount).

amount(0b001, 'no bridge').
amount(0b010, 'a single bridge').
amount(0b100, 'a double bridge').
amount(0b011, 'at most one bridge').
amount(0b110, 'at least one bridge').

%!  entry_name(+Change, +Board, -Text:string) is det.
%
%   Text names the bridges that a player has drawn on a link.

entry_name(Link-Mask, Board, Text) :-
    ends(Board, Link, A, B),
    ( Mask =:= 0b100 -> Bridge = 'double bridge' ; Bridge = bridge ),
    sentence('a ~w between ~w and ~w', [Bridge, A, B], Text).

%!  misfit(+Board, +Where:list, +Bridges:integer, -Text:string) is det.
%
%   Text says why so many Bridges cannot be drawn at Where.

misfit(Board, Where, Bridges, Text) :-
    (   Where = [A, B],
        ends(Board, _, A, B)
    ->  sentence('~w bridges join ~w, and two is the most', [Bridges, and(Where)], Text)
    ;   sentence('a bridge joins ~w, which are not neighbouring islands', [and(Where)], Text)
    ).
