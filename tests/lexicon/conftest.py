import pytest
from fastapi.testclient import TestClient

from tests.lexicon.service import Dictionary
from unshelve_core.store import Store
from unshelve_lexicon.app import create_app

TOKEN = "a-token-for-the-tests"


@pytest.fixture(scope="session")
def lexicon_home(tmp_path_factory):
    return tmp_path_factory.mktemp("lexicon")


@pytest.fixture(scope="session")
def lexicon(lexicon_home):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UNSHELVE_HOME", str(lexicon_home))
        patch.setenv("UNSHELVE_SERVICE_TOKEN", TOKEN)
        app = create_app()
    with TestClient(app, headers={"Authorization": f"Bearer {TOKEN}"}) as client:
        yield client


@pytest.fixture(scope="session")
def new_dictionary(lexicon, lexicon_home):
    return lambda: Dictionary(lexicon, Store(lexicon_home))


@pytest.fixture
def dictionary(new_dictionary):
    return new_dictionary()
