"""Run as a script by the target's interpreter, in which this project need not be installed."""

import importlib.util
import os
import sys

if __name__ == "__main__":
    here = os.path.dirname(os.path.realpath(__file__))
    # Only our package becomes importable: our site-packages would bring another NumPy with it.
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != here]
    package = os.path.dirname(os.path.dirname(here))
    spec = importlib.util.spec_from_file_location("conformance", os.path.join(package, "__init__.py"))
    assert spec is not None and spec.loader is not None
    sys.modules["conformance"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["conformance"])

    from conformance.execute.worker.forkserver import main

    main()
