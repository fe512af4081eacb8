"""A sound project in a student's style, and ways to vary it."""

import contextlib
import functools

from pybridge.courses import BUILT_IN
from pybridge.grading.options import Options
from pybridge.grading.planning.plan import make_plan
from pybridge.grading.runner import Runner
from pybridge.grading.scoring import Grade
from pybridge.grading.workspace.submission import Submission

SOUND = {
    "extrai_ilhas_linha": """
extrai_ilhas_linha(L, Linha, Ilhas) :- findall(ilha(N,(L,C)), (nth1(C, Linha, N), N > 0), Ilhas).""",
    "ilhas": """
ilhas(Puz, Ilhas) :-
    findall(I, (nth1(L, Puz, Linha), extrai_ilhas_linha(L, Linha, Is), member(I, Is)), Ilhas).""",
    "vizinhas": """
vizinhas(Ilhas, ilha(_,(L,C)), Vs) :-
    findall(ilha(N,(A,C)), (member(ilha(N,(A,C)), Ilhas), A < L), Cima),
    findall(ilha(N,(L,B)), (member(ilha(N,(L,B)), Ilhas), B < C), Esq),
    findall(ilha(N,(L,B)), (member(ilha(N,(L,B)), Ilhas), B > C), Dir),
    findall(ilha(N,(A,C)), (member(ilha(N,(A,C)), Ilhas), A > L), Baixo),
    ultima(Cima, V1), ultima(Esq, V2), primeira(Dir, V3), primeira(Baixo, V4),
    append([V1, V2, V3, V4], Vs).
primeira([], []).
primeira([X|_], [X]).
ultima(Xs, X) :- reverse(Xs, Ys), primeira(Ys, X).""",
    "estado": """
estado(Ilhas, Estado) :- findall([I,Vs,[]], (member(I, Ilhas), vizinhas(Ilhas, I, Vs)), Estado).""",
    "posicoes_entre": """
posicoes_entre((L,C1), (L,C2), Ps) :- !, findall((L,C), dentro(C1, C2, C), Ps).
posicoes_entre((L1,C), (L2,C), Ps) :- findall((L,C), dentro(L1, L2, L), Ps).
dentro(A, B, X) :- Min is min(A,B) + 1, Max is max(A,B) - 1, between(Min, Max, X).""",
    "cria_ponte": """
cria_ponte(P1, P2, ponte(A,B)) :- msort([P1,P2], [A,B]).""",
    "caminho_livre": """
caminho_livre(P1, P2, _, ilha(_,A), ilha(_,B)) :- msort([P1,P2], S), msort([A,B], S), !.
caminho_livre(_, _, Ps, ilha(_,A), ilha(_,B)) :-
    posicoes_entre(A, B, Entre), \\+ (member(P, Ps), member(P, Entre)).""",
    "actualiza_vizinhas_entrada": """
actualiza_vizinhas_entrada(P1, P2, Ps, [I,Vs,Pontes], [I,Novas,Pontes]) :-
    include(caminho_livre(P1, P2, Ps, I), Vs, Novas).""",
    "actualiza_vizinhas_apos_pontes": """
actualiza_vizinhas_apos_pontes(E, P1, P2, Novo) :-
    posicoes_entre(P1, P2, Ps), maplist(actualiza_vizinhas_entrada(P1, P2, Ps), E, Novo).""",
    "ilhas_terminadas": """
ilhas_terminadas(E, Ts) :-
    findall(ilha(N,P), (member([ilha(N,P),_,Pontes], E), N \\== 'X', length(Pontes, K), K =:= N), Ts).""",
    "tira_ilhas_terminadas_entrada": """
tira_ilhas_terminadas_entrada(Ts, [I,Vs,Pontes], [I,Novas,Pontes]) :- subtract(Vs, Ts, Novas).""",
    "tira_ilhas_terminadas": """
tira_ilhas_terminadas(E, Ts, Novo) :- maplist(tira_ilhas_terminadas_entrada(Ts), E, Novo).""",
    "marca_ilhas_terminadas_entrada": """
marca_ilhas_terminadas_entrada(Ts, [ilha(N,P),Vs,Pontes], [ilha(M,P),Vs,Pontes]) :-
    ( memberchk(ilha(N,P), Ts) -> M = 'X' ; M = N ).""",
    "marca_ilhas_terminadas": """
marca_ilhas_terminadas(E, Ts, Novo) :- maplist(marca_ilhas_terminadas_entrada(Ts), E, Novo).""",
    "trata_ilhas_terminadas": """
trata_ilhas_terminadas(E, Novo) :-
    ilhas_terminadas(E, Ts), tira_ilhas_terminadas(E, Ts, E1), marca_ilhas_terminadas(E1, Ts, Novo).""",
    "junta_pontes": """
junta_pontes(E, Num, ilha(_,P1), ilha(_,P2), Novo) :-
    cria_ponte(P1, P2, Ponte), length(Mais, Num), maplist(=(Ponte), Mais),
    maplist(junta([P1,P2], Mais), E, E1),
    actualiza_vizinhas_apos_pontes(E1, P1, P2, E2), trata_ilhas_terminadas(E2, Novo).
junta(Pontas, Mais, [ilha(N,P),Vs,Antes], [ilha(N,P),Vs,Depois]) :-
    ( memberchk(P, Pontas) -> append(Antes, Mais, Depois) ; Depois = Antes ).""",
}


def source(start="", **replaced):
    """The project's text. `start` is on line 2."""
    return f"% 100000 A student\n{start}" + "".join({**SOUND, **replaced}.values()) + "\n"


def changed(predicate, old, new):
    """The code of one predicate, with `old` replaced. With no `old`, `new` is a clause to put first."""
    assert old in SOUND[predicate]
    return {predicate: SOUND[predicate].replace(old, new) if old else f"\n{new}{SOUND[predicate]}"}


# Sound variations on the project.
STYLES = {
    "prepending": changed("junta_pontes", "append(Antes, Mais,", "append(Mais, Antes,"),
    "findall": {
        **changed(
            "tira_ilhas_terminadas",
            "maplist(tira_ilhas_terminadas_entrada(Ts), E, Novo)",
            "findall(N, (member(A, E), tira_ilhas_terminadas_entrada(Ts, A, N)), Novo)",
        ),
        **changed("ilhas_terminadas", "ilha(N,P)", "ilha(N,(L,C))"),
    },
    "choice points": {
        **changed("cria_ponte", "msort([P1,P2], [A,B])", "permutation([P1,P2], [A,B]), A @< B"),
        **changed("estado", "Estado).", "Estado) ; fail."),
    },
    "cubic": {
        "vizinhas": """
vizinhas(Ilhas, ilha(_,P), Vs) :-
    findall(ilha(N,Q), ( member(ilha(N,Q), Ilhas), Q \\== P, posicoes_entre(P, Q, Ps),
                         \\+ (member(ilha(_,R), Ilhas), member(R, Ps)) ), Vs)."""
    },
}


def write(folder, text, name="projeto.pl"):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def start(projects=(), validate=False, **options):
    """A runner. It does not confine, which other tests cover, unless it is asked to."""
    return Runner.start(Options(**{"confine": False, **options}), BUILT_IN, projects, validate=validate)


def graded(runner, path):
    return Grade(runner.plan.scheme, runner.run(Submission.of(path), str(path)))


_hashi_runner = functools.cache(lambda seed, timeout: start(seed=seed, timeout=timeout))


def hashi(*only, seed=1):
    """The options for these predicates of the built-in assignment, or for all."""
    return {"only": only, "seed": seed}


def with_callers(predicate):
    """The predicate, and all those of the sound project that depend on it."""
    found = [predicate]
    for name, code in SOUND.items():
        if any(f"{callee}(" in code for callee in found):
            found.append(name)
    return found


def check(folder, text, tests=None, name="projeto.pl", **options):
    """The grade of a project with this text. `tests` and `options` are keywords of `Options`."""
    options = {**(hashi() if tests is None else tests), **options}
    path = write(folder, text, name)
    if "seed" not in options:
        with contextlib.closing(start([path], validate=True, **options)) as runner:
            return graded(runner, path)
    # Making the built-in cases takes longer than checking a project, so all tests share them.
    runner = _hashi_runner(options["seed"], options.get("timeout"))
    runner.plan = make_plan(Options(**options), BUILT_IN, None, [])
    runner.cases.suite = runner.plan.suite
    return graded(runner, path)


def blamed(report):
    """The predicates that the failures are put down to."""
    return {test.failure.caused_by or test.predicate for test in report.tests if test.failure}


def statuses(report):
    return {test.name: test.status for test in report.tests}


def kinds(remarks):
    return [remark.kind for remark in remarks]
