"""Every module lives in a layer, and imports run one way, inside folders too."""

from graphlib import CycleError, TopologicalSorter

import pytest

from bassette.support.imports import PACKAGE, code, imports_of, names_imported

# From the top down. Layers on one line never import each other.
LAYERS = [
    ["cli"],
    ["games", "blackjack"],
    ["survey", "review"],
    ["project"],
    ["sources"],
    ["report"],
    ["claims"],
    ["edition"],
    ["identify"],
    ["audit"],
    ["scan"],
    ["table"],
    ["support"],
    ["errors"],
]
DEPTH = {layer: depth for depth, line in enumerate(LAYERS) for layer in line}
# It is one subject with games/, and has a folder of its own so that its limits can be checked.
DEPTH["simulate"] = DEPTH["games"]
SUBJECTS = {"games": "bassette", "simulate": "bassette", "blackjack": "blackjack"}
MODULES = [
    ".".join(path.relative_to(PACKAGE).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if path.parent != PACKAGE or path.stem not in ("__init__", "__main__")
]
IMPORTS = [
    (module, imported.removeprefix("bassette."))
    for module in MODULES
    for imported in sorted(imports_of(f"bassette.{module}") - {"bassette"})
]
FOLDERS = sorted({module.rpartition(".")[0] for module in MODULES} - {""})
# What the order of the layers alone would allow. A simulation never uses what it checks.
NEVER_REACHES = {
    "simulate": ["games/counting", "games/checks", "games/model", "audit", "support/store"],
    "blackjack.simulator": ["blackjack/exact", "blackjack/counting/indices", "audit"],
    "blackjack.exact": ["audit", "support/store"],
}


def test_every_module_imports_only_from_its_layer_and_below():
    upward = []
    for module, imported in IMPORTS:
        layer, other = module.split(".")[0], imported.split(".")[0]
        is_beside = other == layer or SUBJECTS.get(layer, layer) == SUBJECTS.get(other)
        if not is_beside and DEPTH[other] <= DEPTH[layer]:
            upward.append(f"{module} imports {imported}")
    assert upward == []


def test_nothing_general_imports_a_subject():
    reaching = [
        f"{module} imports {imported}"
        for module, imported in IMPORTS
        if imported.split(".")[0] in SUBJECTS and module.split(".")[0] not in SUBJECTS
    ]
    assert reaching == []


@pytest.mark.parametrize("folder", FOLDERS)
def test_the_parts_of_a_folder_form_no_circle(folder):
    """Its parts are its modules, and its inner folders each taken whole."""

    def part(module):
        return module.removeprefix(f"{folder}.").split(".")[0]

    order = TopologicalSorter()
    for module, imported in IMPORTS:
        is_inside = module.startswith(f"{folder}.") and imported.startswith(f"{folder}.")
        if is_inside and part(module) != part(imported):
            order.add(part(module), part(imported))
    try:
        order.prepare()
    except CycleError as error:
        pytest.fail(" is imported by ".join(error.args[1]))


@pytest.mark.parametrize("folder", NEVER_REACHES)
def test_what_a_folder_never_reaches(folder):
    modules = [module for module in MODULES if module.startswith(f"{folder}.")]
    barred = tuple(str(PACKAGE / name) for name in NEVER_REACHES[folder])
    assert modules
    assert [path for path in code(*modules) if path.startswith(barred)] == []


def test_the_scan_finds_imports_at_any_depth():
    source = b"""
class A:
    def f(self):
        try:
            with x: import a
        except E: import b
        else: import c
        finally: import d
        for _ in x: import e
        else:
            match x:
                case 1: import f
"""
    assert names_imported(source, "bassette") == set("abcdef")


def test_the_scan_follows_relative_imports():
    found = names_imported(b"from . import a\nfrom ..b import c", "bassette.x.y")
    assert {"bassette.x.y.a", "bassette.x.b", "bassette.x.b.c"} <= found
