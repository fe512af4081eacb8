"""The worked examples: for each predicate, named inputs. The model supplies the answers."""

from __future__ import annotations

_A, _B, _C = "ilha(2,(1,1))", "ilha(2,(1,3))", "ilha(1,(3,1))"
_AB = "ponte((1,1),(1,3))"
_PAIR = f"[[{_A},[{_B}],[]],[{_B},[{_A}],[]]]"
_PAIR_JOINED = f"[[{_A},[{_B}],[{_AB}]],[{_B},[{_A}],[{_AB}]]]"
_PAIR_FULL = f"[[{_A},[{_B}],[{_AB},{_AB}]],[{_B},[{_A}],[{_AB},{_AB}]]]"
_CORNER = f"[[{_A},[{_B},{_C}],[{_AB}]],[{_B},[{_A}],[{_AB}]],[{_C},[{_A}],[]]]"
_CORNER_PLACEHOLDERS = f"[[{_A},[{_B},{_C}],[_]],[{_B},[{_A}],[]],[{_C},[{_A}],[_]]]"

# Two pairs whose bridges would cross at (2,2).
_UP, _LEFT, _RIGHT, _DOWN = "ilha(2,(1,2))", "ilha(2,(2,1))", "ilha(2,(2,3))", "ilha(2,(3,2))"
_CROSS = f"[[{_UP},[{_DOWN}],[]],[{_LEFT},[{_RIGHT}],[]],[{_RIGHT},[{_LEFT}],[]],[{_DOWN},[{_UP}],[]]]"
_ACROSS = ("(2,1)", "(2,3)", "[(2,2)]")

_STAR = "[ilha(1,(1,3)),ilha(2,(3,1)),ilha(6,(3,3)),ilha(2,(3,5)),ilha(1,(5,3))]"
_ARMS = "[ilha(1,(1,3)),ilha(2,(3,1)),ilha(2,(3,5)),ilha(1,(5,3))]"
_LONG_STAR = (
    "[ilha(1,(1,5)),ilha(2,(3,5)),ilha(1,(5,1)),ilha(3,(5,3)),ilha(7,(5,5)),"
    "ilha(4,(5,7)),ilha(2,(5,9)),ilha(3,(7,5)),ilha(1,(9,5))]"
)

EXAMPLES: dict[str, dict[str, tuple[str, ...]]] = {
    "extrai_ilhas_linha": {
        "islands at both ends": ("2", "[3,0,0,1]"),
        "only water": ("4", "[0,0,0]"),
        "equal islands": ("12", "[0,8,0,2,0,8,0,2,0,7,0]"),
    },
    "ilhas": {
        "a wide grid": ("[[2,0,3,0,1],[0,0,0,0,0],[0,0,1,0,0]]",),
        "equal rows": ("[[1,0],[0,0],[1,0],[0,0]]",),
    },
    "vizinhas": {
        "all four sides": (_STAR, "ilha(6,(3,3))"),
        "several islands in a line": (_LONG_STAR, "ilha(7,(5,5))"),
        "a corner": (f"[{_A},{_B},{_C}]", _B),
    },
    "estado": {
        "a pair": (f"[{_A},{_B}]",),
        "a star": (_STAR,),
    },
    "posicoes_entre": {
        "along a row": ("(2,1)", "(2,5)"),
        "up a column": ("(6,3)", "(2,3)"),
        "not in line": ("(1,1)", "(3,3)"),
    },
    "cria_ponte": {
        "in order": ("(1,1)", "(1,3)"),
        "reversed": ("(3,1)", "(1,1)"),
    },
    "caminho_livre": {
        "a crossing": (*_ACROSS, "ilha(_,(1,2))", "ilha(_,(3,2))"),
        "the bridge's own pair, reversed": (*_ACROSS, _RIGHT, _LEFT),
        "a shared island": (*_ACROSS, "ilha(_,(2,1))", "ilha(_,(4,1))"),
    },
    "actualiza_vizinhas_entrada": {
        "a neighbour cut off": (*_ACROSS, f"[{_UP},[ilha(1,(1,4)),{_DOWN}],[]]"),
        "an entry with a bridge": ("(1,1)", "(1,3)", "[(1,2)]", f"[{_A},[{_B}],[{_AB}]]"),
    },
    "actualiza_vizinhas_apos_pontes": {
        "a crossing": (_CROSS, "(2,1)", "(2,3)"),
        "a state with a bridge": (_CORNER, "(1,1)", "(3,1)"),
    },
    "ilhas_terminadas": {
        "a finished pair": (_PAIR_FULL,),
        "marked already": (f"[[ilha('X',(1,1)),[],[{_AB}]],[ilha('X',(1,3)),[],[{_AB}]]]",),
        "placeholders": ("[[ilha(2,_),_,[_]],[ilha(3,_),_,[_,_,_]],[ilha('X',_),_,[_]]]",),
        "too many bridges, and eight": (
            "[[ilha(1,(1,3)),[ilha(8,(3,3))],[_,_]],[ilha(8,(3,3)),[ilha(1,(1,3))],[_,_,_,_,_,_,_,_]]]",
        ),
    },
    "tira_ilhas_terminadas_entrada": {
        "one of two neighbours": (f"[{_C}]", f"[{_A},[{_B},{_C}],[]]"),
        "all four neighbours": (_ARMS, f"[ilha(6,(3,3)),{_ARMS},[]]"),
        "a placeholder": ("[ilha(1,(1,3))]", "[ilha(1,(1,1)),[ilha(1,(1,3))],[_]]"),
    },
    "tira_ilhas_terminadas": {
        "a finished pair": (_PAIR_FULL, f"[{_A},{_B}]"),
        "placeholders": (_CORNER_PLACEHOLDERS, f"[{_C}]"),
    },
    "marca_ilhas_terminadas_entrada": {
        "in the list": (f"[{_A},{_C}]", f"[{_C},[{_A}],[_]]"),
        "only a neighbour in the list": (f"[{_B}]", f"[{_A},[{_B}],[]]"),
    },
    "marca_ilhas_terminadas": {
        "a finished pair": (_PAIR_FULL, f"[{_A},{_B}]"),
        "placeholders": (_CORNER_PLACEHOLDERS, f"[{_C}]"),
    },
    "trata_ilhas_terminadas": {
        "a finished pair": (_PAIR_FULL,),
        "placeholders": (_CORNER_PLACEHOLDERS,),
    },
    "junta_pontes": {
        "two bridges at once": (_PAIR, "2", _A, _B),
        "a second bridge": (_PAIR_JOINED, "1", _A, _B),
        "a bridge beside another": (_CORNER, "1", _C, _A),
        "a crossing": (_CROSS, "1", _UP, _DOWN),
    },
}
