"""A differential API conformance tester for tensor frameworks.

Public are the names below, `conformance.declare` and `conformance.adapter`. All else is private.
"""

# Targets' interpreters and every pytest run import this file, so it stays valid on Python 3.9 and imports no library.
from conformance.model.version import __version__ as __version__

__all__ = ["Finding", "Result", "UsageError", "assert_conforms", "run_cases"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from conformance.frontends.api import Finding, Result, UsageError, run_cases
    from conformance.frontends.kernels.conforms import assert_conforms
else:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        if name == "assert_conforms":
            from conformance.frontends.kernels import conforms

            return conforms.assert_conforms
        from conformance.frontends import api

        return getattr(api, name)

    def __dir__():
        return sorted({*globals(), *__all__})
