"""Real Paddle as a target, with the set of patches that the switch names."""

import functools
from typing import Any

import numpy as np
import switch
from patches import conditional, plain, rewrites
from patches.common import Patch

from conformance.adapter import PaddleTarget

PLAIN, CONDITIONAL, REWRITES = "plain", "conditional", "rewrites"
PATCH_RAISED = "the patch raised, so this is Paddle's own result"


class Patched(PaddleTarget):
    def resolve(self, api: str) -> Patch:
        real = super().resolve(api)
        if self.inferring:  # the patches read values, which a graph does not have
            return real
        position = switch.position()
        if position == PLAIN and api in plain.FAULTS:
            return functools.partial(plain.FAULTS[api][1], real)
        if position == REWRITES and api in rewrites.REWRITES:
            return functools.partial(rewrites.REWRITES[api][1], real)
        if position == CONDITIONAL and api in conditional.FAULTS:
            return functools.partial(self._with_fault, conditional.FAULTS[api].patch, real)
        return real

    def _with_fault(self, patch: Patch, real: Patch, /, *args: Any, **kwargs: Any) -> Any:
        right = real(*args, **kwargs)
        kwargs.pop("name", None)
        try:
            with np.errstate(all="ignore"):
                return patch(right, *args, **kwargs)
        except Exception:  # a mistake in a patch must not count as a fault that was found
            self.notes.append(PATCH_RAISED)
            return right
