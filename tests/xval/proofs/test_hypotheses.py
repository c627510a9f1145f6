from tests.projects import SPECS
from translator import lean
from translator.frontend.compiler import compile_spec
from xval.proofs import hypotheses


def test_what_lean_prints_of_a_generated_hypothesis_has_a_python_name():
    spec = compile_spec(SPECS / "raymond.py")
    names = lean.Names(spec)
    assert hypotheses.of_nodes(spec) == {"p.nodes ≠ 0": "len(nodes) > 0"}
    assert hypotheses.of_assumptions(spec, names) == {
        "Raymond.toward_is_a_tree p = true": "toward_is_a_tree"
    }
    assert hypotheses.of_contracts(spec, names)["Raymond.FiniteCS run"] == "FiniteCS"
