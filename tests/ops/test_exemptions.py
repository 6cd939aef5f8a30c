"""An exemption is a place where any fault passes, so each must say why."""

from conformance.declare import WIDE, Declaration, Tensor, because
from conformance.frameworks.registry import declared_names, find_declaration


def test_every_exemption_states_its_reason():
    names = [name for name in declared_names() if name.partition(".")[0] in ("paddle", "jax", "torch")]
    silent = [
        (name, option) for name in names for option, why in find_declaration(name).exemptions().items() if not why
    ]
    assert silent == []


def test_an_exemption_without_a_reason_is_seen():
    declaration = Declaration("f", lambda x: x, {"x": Tensor(WIDE, grad=False)})
    declaration.set_options(undefined=lambda a: True, grad=because("it is an index", False))
    assert declaration.exemptions() == {"undefined": "", "grad of x": "", "grad": "it is an index"}
