:- module(hashi_failures, [new_history/1, forget_phase/1, new_failures/1, blame/3, latest_blamed/2]).
:- use_module(library(record)).
:- use_module('../core/records').
:- set_prolog_flag(optimise, true).

/** <module> What Hashi's search remembers of its failures

When propagation fails, each link on the chain of changes that led there is
blamed. These records are changed with nb_setarg/3, so backtracking does not
restore them.
*/

% What the search has learnt about a link: its weight, which grows each time
% that it is blamed, and its saved phase, the count to try first.
:- record history(weight, phase).

% `blames` counts the times that any link was blamed, and `ring` is a ring buffer
% of the numbers of the latest 16 such links, with 0 in an empty slot.
:- record failures(blames, ring).

goal_expansion(Goal, Inline) :-
    inline_accessor(hashi_failures, Goal, Inline).

%!  new_history(-History) is det.
%
%   History is that of a link that was never blamed. Its phase is one bridge,
%   which does most to join the islands.

new_history(history(0, 1)).

%!  forget_phase(+History) is det.
%
%   History has the phase of a new one again.

forget_phase(History) :-
    new_history(New),
    history_phase(New, Phase),
    nb_set_phase_of_history(Phase, History).

%!  new_failures(-Failures) is det.
%
%   Failures records that no link was blamed yet.

new_failures(failures(0, ring(0,0,0,0, 0,0,0,0, 0,0,0,0, 0,0,0,0))).

%!  blame(+Number:integer, +History, +Failures) is det.
%
%   The link with this Number and History took part in a failure.

blame(Number, History, Failures) :-
    failures_blames(Failures, Blames0),
    failures_ring(Failures, Ring),
    history_weight(History, Weight0),
    Weight is Weight0 + 1000,
    nb_set_weight_of_history(Weight, History),
    Blames is Blames0 + 1,
    nb_set_blames_of_failures(Blames, Failures),
    Slot is Blames0 mod 16 + 1,
    nb_setarg(Slot, Ring, Number).

%!  latest_blamed(+Failures, -Numbers:list(integer)) is det.
%
%   Numbers are those of the links that were blamed last, each once.

latest_blamed(Failures, Numbers) :-
    failures_ring(Failures, Ring),
    compound_name_arguments(Ring, _, Slots),
    sort([0|Slots], [0|Numbers]).
