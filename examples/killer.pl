% Killer Sudoku: the cells of a cage differ, and add up to its sum. The map gives
% each cell a letter for its cage, and the sums are in the order of first appearance.
%     pysolve sudoku --with killer.pl EMPTY-GRID
:- use_module(library(clpfd)).

map(["aaaabbcdd", "effgghcdd", "effgihjkl", "mmniihjkk", "ommpiqqrk",
     "osppttqru", "vswpxyyzu", "vswAxxBzz", "CCDAEEBzF"]).
sums([15,8,10,22,16,21,17,10,17,8,22,6,21,9,8,21,13,9,15,9,11,8,11,15,12,16,8,15,11,1,16,4]).

constraints(Rows) :-
    map(Map), maplist(string_chars, Map, LetterRows), append(LetterRows, Letters),
    append(Rows, Cells), pairs_keys_values(Pairs, Letters, Cells),
    list_to_set(Letters, Cages), sums(Sums), maplist(cage(Pairs), Cages, Sums).

cage(Pairs, Letter, Sum) :-
    convlist(cell_of(Letter), Pairs, Cells), all_distinct(Cells), sum(Cells, #=, Sum).

cell_of(Letter, Letter-Cell, Cell).
