import os
import re

import pytest

pytest_plugins = [
    "support.library",
    "support.opensearch",
    "support.services",
]


@pytest.fixture(scope="session", autouse=True)
def _own_surroundings(tmp_path_factory):
    """No test or fixture sees the user's library, cache, servers or cloud account."""
    own = tmp_path_factory.getbasetemp()
    common = own.parent if "PYTEST_XDIST_WORKER" in os.environ else own
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith(("FRAMEGREP_", "AWS_")) and not name.startswith("FRAMEGREP_TEST_"):
                patch.delenv(name)
        patch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        patch.setenv("XDG_DATA_HOME", str(own / "data"))
        patch.setenv("XDG_CACHE_HOME", str(common / "cache"))
        yield


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under `--dist loadgroup`, one worker runs all that needs the search server, which is slow to start.

    Other tests stay with their file, whose fixtures are then made once.
    """
    for item in items:
        searches = "search_node" in item.fixturenames or re.search(r"[\[-]server[\]-]", item.name)
        item.add_marker(pytest.mark.xdist_group("search-server" if searches else item.path.stem))
