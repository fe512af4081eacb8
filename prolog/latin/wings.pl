:- module(latin_wings, [xy_wing/4, xyz_wing/4, w_wing/4]).
:- use_module(library(lists)).
:- use_module(library(ordsets)).
:- use_module('../core/masks').
:- use_module(board).
:- set_prolog_flag(optimise, true).

/** <module> Wings

A wing shows that one of two or three cells must hold a value Z. So no cell
that sees them all can hold Z. In the comments, XY stands for a cell whose only
candidates are X and Y.
*/

%!  xy_wing(?Place, +Board, -Changes:list, -Because) is nondet.
%
%   A pivot XY sees two pincers, XZ and YZ. Whichever value the pivot has, one pincer is Z.

xy_wing(wing(Pivot, A, B), Board, Changes, xy_wing(Pivot, A-X, B-Y, Z, Changes)) :-
    cell_with(Board, 2, Pivot, PivotMask),
    pincers(Board, Pivot, PivotMask, A-X, B-Y, Z),
    PivotMask =:= (1 << X) \/ (1 << Y),
    seen_by_all(Board, [A, B], Z, Changes).

%!  xyz_wing(?Place, +Board, -Changes:list, -Because) is nondet.
%
%   A pivot XYZ sees two pincers, XZ and YZ. One of these three cells is Z.

xyz_wing(wing(Pivot, A, B), Board, Changes, xyz_wing(Pivot, A-X, B-Y, Z, Changes)) :-
    cell_with(Board, 3, Pivot, PivotMask),
    pincers(Board, Pivot, PivotMask, A-X, B-Y, Z),
    PivotMask =:= (1 << X) \/ (1 << Y) \/ (1 << Z),
    seen_by_all(Board, [Pivot, A, B], Z, Changes).

% Pivot sees A, which is XZ, and B, which is YZ.
pincers(Board, Pivot, PivotMask, A-X, B-Y, Z) :-
    peers(Board, Pivot, Peers),
    findall(Peer-Mask, ( member(Peer, Peers), cell_with(Board, 2, Peer, Mask), Mask /\ PivotMask =\= 0 ), Near),
    append(_, [A-MaskA|Later], Near),
    member(B-MaskB, Later),
    Shared is MaskA /\ MaskB,
    popcount(Shared) =:= 1,
    X is lsb(MaskA xor Shared),
    Y is lsb(MaskB xor Shared),
    Z is lsb(Shared).

%!  w_wing(?Place, +Board, -Changes:list, -Because) is nondet.
%
%   Two cells are both XZ, and each sees one of the only two places for X in
%   some unit. They cannot both be X, so one of them is Z.

w_wing(wing(A, B, X, Unit), Board, Changes, w_wing(A-NearA, B-NearB, X, Unit, Z, Changes)) :-
    findall(Cell-Mask, cell_with(Board, 2, Cell, Mask), Bivalue),
    append(_, [A-Mask|Later], Bivalue),
    member(B-Mask, Later),
    mask_value(Mask, X),
    Z is lsb(Mask xor (1 << X)),
    seen_by_all(Board, [A, B], Z, Changes),
    peers(Board, A, PeersOfA),
    peers(Board, B, PeersOfB),
    conjugate_pair(Board, X, Unit, First, Second),
    member(NearA-NearB, [First-Second, Second-First]),
    ord_memberchk(NearA, PeersOfA),
    ord_memberchk(NearB, PeersOfB).

seen_by_all(Board, Cells, Value, Changes) :-
    common_peers(Board, Cells, Peers),
    Mask is 1 << Value,
    without(Board, Peers, Mask, Changes).
