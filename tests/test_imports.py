"""The modules of seisinv import each other in one direction only."""

from graphlib import TopologicalSorter

import grimp


def test_no_modules_import_each_other_in_a_circle():
    """Imports inside functions and imports for type checking count too."""
    graph = grimp.build_graph("seisinv", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) for module in graph.modules}
    order = list(TopologicalSorter(imports).static_order())  # Its CycleError names the circle.
    assert order.index("seisinv.errors") < order.index("seisinv.cli.main")
