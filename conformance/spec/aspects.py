"""What a sweep asks of one drawn call."""

from dataclasses import dataclass
from typing import Literal

INVALID = "invalid"  # the aspect of calls that are wrong on purpose


@dataclass(frozen=True)
class Recipe:
    """The hard features of one case. Each field's default is the plain choice.

    A case has few of them, so that a known fault in one feature does not hide the faults in the others.
    """

    # What `d.aspect` says, if not the case's own aspect. Declarations then need to know only the older aspects.
    drawn_as: str = ""
    # "rare" is half precision and complex64. "wide" is float64 and float32.
    dtypes: Literal["usual", "all", "rare", "half", "wide"] = "usual"
    # "defaults" leaves out all that may be left out. "one" does so for all arguments but one.
    arguments: Literal["any", "defaults", "one"] = "any"
    # "vector" is near a vector's width. "block" is past any block, "short" past the lesser ones, "long" the greater.
    # "roomy" has enough elements for special values to meet each other, in a vector loop's body and in its tail.
    size: Literal["usual", "tiny", "zero", "one", "roomy", "vector", "short", "block", "long", "big"] = "usual"
    # "unbatched" takes all leading dimensions from one operand. "long" gives one operand a 1 for the longest of them.
    broadcast: Literal["none", "any", "unbatched", "long"] = "none"
    # "integer" is the fills of indices, labels and integers, which are valid whatever the other arguments are.
    # "constant", "special" and "ties" are that fill, in every tensor that it suits.
    fill: Literal["none", "any", "constant", "special", "ties", "integer"] = "none"
    mixed: bool = False  # one operand has another float dtype
    layout: bool = False  # some tensors are not contiguous
    frozen: bool = False  # some inputs need no gradient
    ones: bool = False  # the cotangent is all ones
