% This folder is on the bridge's search path, and the one above is not: there,
% a student's `:- [projeto].` would find the model answer.
:- module(handed_out_codigo_comum, []).
:- reexport('../codigo_comum').
