import importlib.util
import os
from pathlib import Path

import pytest

from conformance.execute.local import LocalExecutor
from conformance.model.settings import Settings


@pytest.fixture(scope="package")
def choice(tmp_path_factory):
    return tmp_path_factory.mktemp("planted") / "choice"


@pytest.fixture(scope="package")
def started(choice):
    if importlib.util.find_spec("paddle") is None:
        pytest.skip("Paddle is not installed")
    choice.write_text("")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(Path(__file__).parent), prepend=os.pathsep)
        patch.setenv("PLANTED_CHOICE", str(choice))
        executor = LocalExecutor(Settings(target="planted_classes:Paddle"), 1)
    with executor:
        yield executor.ready()


@pytest.fixture
def engine(started, choice):
    """Real Paddle against torch. Write a name from planted_classes.py to `choice` to change it."""
    choice.write_text("")
    return started
