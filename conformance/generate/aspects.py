"""The aspects of a sweep: how many cases each gets, and which features its cases combine."""

from dataclasses import dataclass

from conformance.spec.aspects import INVALID, Recipe

DEFAULT_BUDGET = 300  # for an API of one or two arguments
BUDGET_PER_ARGUMENT = 60  # for each further one
MOST_ARGUMENTS = 8  # that count towards the budget
VARIANT_BUDGET = 60
COMPILING_BUDGET = 50  # for a framework that compiles each shape

SECOND_ORDER = "second-order"
INFERRED = "inferred"


@dataclass(frozen=True)
class Aspect:
    share: int  # of the budget, beside the other aspects' shares, for an API of one argument
    per_argument: int  # added for each further argument
    for_operands: int  # added if the API takes several tensors
    recipes: tuple[Recipe, ...]  # used in turn; the plainest come first, for small budgets


# A narrow accumulator shows where many equal terms add up: in a reduction, or in the gradient of a broadcast operand.
_ACCUMULATION = Recipe(size="long", dtypes="half", broadcast="long", fill="constant", ones=True)

_ARGUMENTS = (
    Recipe(),
    Recipe(arguments="one"),
    Recipe(),
    Recipe(fill="integer"),
    Recipe(arguments="one", fill="integer"),
    Recipe(size="short"),
    Recipe(frozen=True),
    Recipe(dtypes="rare"),
    Recipe(broadcast="any"),
    Recipe(layout=True),
)
_ZERO_SIZE = (
    Recipe(size="zero"),
    Recipe(size="zero"),
    Recipe(size="zero", arguments="defaults"),
    Recipe(size="zero", dtypes="all"),
    Recipe(size="zero", frozen=True),
)
_ZERO_D = (
    Recipe(size="one"),
    Recipe(size="one"),
    Recipe(size="one", dtypes="all"),
    Recipe(size="one", frozen=True),
)
_SIZES = (
    Recipe(size="block"),
    Recipe(size="vector"),
    Recipe(size="block", dtypes="all"),
    _ACCUMULATION,
    Recipe(size="block", dtypes="all", arguments="defaults"),
    Recipe(size="block", dtypes="all", broadcast="any"),
    Recipe(size="block", dtypes="all"),
    Recipe(size="block", dtypes="all", layout=True),
    Recipe(size="block", dtypes="all", frozen=True),
    _ACCUMULATION,
    Recipe(size="block", dtypes="all", fill="integer"),
    Recipe(size="block", dtypes="all", ones=True),
)
_BROADCAST = (
    Recipe(),
    Recipe(broadcast="unbatched"),
    Recipe("values", broadcast="any", dtypes="wide", fill="special"),
    Recipe(),
    Recipe(broadcast="unbatched", dtypes="wide"),
    Recipe(dtypes="all"),
    Recipe(frozen=True),
    Recipe(broadcast="unbatched", dtypes="wide"),
    Recipe("values", broadcast="unbatched", dtypes="wide", fill="special"),
    Recipe(layout=True),
    Recipe("values", broadcast="any", fill="ties"),
)
_DTYPES = (
    Recipe(),
    Recipe(),
    Recipe(mixed=True, dtypes="wide", broadcast="unbatched", arguments="defaults"),
    Recipe(fill="integer"),
    Recipe(mixed=True, dtypes="wide"),
    Recipe(),
    Recipe(mixed=True, dtypes="half", broadcast="unbatched"),
    Recipe(broadcast="any"),
)
_VALUES = (
    Recipe(fill="any", size="roomy"),
    Recipe(fill="any"),
    Recipe(fill="any", size="roomy", dtypes="rare"),
    Recipe(fill="any", size="roomy", dtypes="wide", arguments="defaults"),
    Recipe(fill="any", size="roomy", dtypes="rare", arguments="one"),
    Recipe(fill="any", size="short"),
    Recipe(fill="any", size="roomy", layout=True),
    Recipe(fill="any", size="roomy", dtypes="rare", ones=True),
    Recipe(fill="any", broadcast="any", frozen=True),
)
_LAYOUTS = (
    Recipe(layout=True),
    Recipe(layout=True),
    Recipe(layout=True, dtypes="all"),
    Recipe(layout=True, frozen=True, ones=True),
)
_GRADIENT = (
    Recipe(frozen=True),
    Recipe(),
    Recipe(frozen=True, ones=True),
    Recipe(frozen=True, dtypes="rare"),
)
_SECOND_ORDER = (
    Recipe("arguments", dtypes="wide", size="tiny"),
    Recipe("gradient", dtypes="wide", size="tiny", broadcast="unbatched"),
    Recipe("gradient", dtypes="wide", size="tiny"),
    Recipe("arguments", dtypes="wide", size="tiny", frozen=True),
    Recipe("gradient", dtypes="wide", size="tiny", broadcast="unbatched", arguments="defaults"),
    Recipe("gradient", dtypes="wide", size="tiny", frozen=True),
    Recipe("arguments", dtypes="wide", size="tiny", arguments="one", ones=True),
    Recipe("0-d", dtypes="wide", size="one"),
    Recipe("values", dtypes="wide", size="tiny", fill="ties"),
    Recipe("zero-size", dtypes="wide", size="zero"),
    Recipe("layouts", dtypes="wide", size="tiny", layout=True),
)
_INFERRED = (
    Recipe("arguments"),
    Recipe("dtypes"),
    Recipe("zero-size", size="zero"),
    Recipe("arguments", arguments="one"),
    Recipe("0-d", size="one"),
    Recipe("dtypes", arguments="defaults"),
    Recipe("broadcast", dtypes="all"),
)

ASPECTS = {
    "arguments": Aspect(15, 16, 0, _ARGUMENTS),
    "zero-size": Aspect(25, 6, 0, _ZERO_SIZE),
    "0-d": Aspect(10, 2, 4, _ZERO_D),
    "sizes": Aspect(58, 8, 4, _SIZES),
    "broadcast": Aspect(1, 0, 36, _BROADCAST),
    "dtypes": Aspect(20, 3, 16, _DTYPES),
    "values": Aspect(92, 10, 38, _VALUES),
    "layouts": Aspect(10, 1, 4, _LAYOUTS),
    "gradient": Aspect(5, 2, 5, _GRADIENT),
    INVALID: Aspect(14, 5, 5, (Recipe(),)),
    SECOND_ORDER: Aspect(11, 3, 16, _SECOND_ORDER),
    INFERRED: Aspect(26, 4, 0, _INFERRED),
    "big": Aspect(1, 0, 0, (Recipe(size="big"),)),
}
SHARES = {name: aspect.share for name, aspect in ASPECTS.items()}
USUAL_ASPECTS = tuple(name for name in ASPECTS if name != "big")
