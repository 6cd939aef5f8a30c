"""The aspects that a sweep covers, and the share of its budget that each gets."""

from conformance.spec.aspects import INVALID

SHARES = {
    "arguments": 50,
    "zero-size": 45,
    "0-d": 20,
    "sizes": 25,
    "broadcast": 20,
    "dtypes": 35,
    "values": 60,
    "layouts": 15,
    "gradient": 12,
    INVALID: 30,
    "big": 1,
}
USUAL_ASPECTS = tuple(aspect for aspect in SHARES if aspect != "big")
DEFAULT_BUDGET = 300
VARIANT_BUDGET = 60
COMPILING_BUDGET = 50  # for a framework that compiles each shape
