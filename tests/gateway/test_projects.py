import unicodedata

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

import unshelve_gateway.app  # noqa: F401  It brings in every table.
from unshelve.schemas.projects import ProjectSettings
from unshelve_core.errors import NotFound, UnknownLanguage
from unshelve_gateway.database import migrate, sqlite_engine


@pytest.mark.parametrize("name", ["kwak̓wala", "a b?c#d%20", "x'; DROP TABLE projects; --", "شعر"])
def test_a_name_is_only_text(server, name):
    assert server.client.open_project(name) == server.client.open_project(name) == server.client.project(name)
    assert server.client.project(name).name == name


def test_a_name_is_the_same_in_either_unicode_form(server):
    made = server.client.open_project(unicodedata.normalize("NFD", "Yorùbá"))
    assert server.client.project(unicodedata.normalize("NFC", "Yorùbá")) == made


@pytest.mark.parametrize("body", [{"name": ""}, {"name": "a/b"}, {"name": ".."}, {"name": "ok", "langauge": "ara"}])
def test_bad_requests_get_a_problem_detail(server, body):
    reply = server.http.post("/v1/projects", json=body)
    assert (reply.status_code, reply.json()["code"]) == (422, "invalid_input")


def test_a_change_leaves_the_other_settings_alone(server, project):
    server.client.change_project(project, ProjectSettings(alphabet=["tl", "e\u0301", "ŋ"]))
    changed = server.client.change_project(project, ProjectSettings(language="Latin"))
    assert (changed.language, changed.alphabet) == ("Latin", ["tl", "\u00e9", "ŋ"])


@pytest.mark.parametrize("name", ["klingon", "Latin+klingon", "script/klingon", "old klingon"])
def test_an_unknown_language_is_refused_by_name(server, project, name):
    with pytest.raises(UnknownLanguage, match="klingon"):
        server.client.language(name)
    with pytest.raises(UnknownLanguage, match="klingon"):
        server.client.change_project(project, ProjectSettings(language=name))
    assert server.client.project(project).language is None


def test_what_does_not_exist_is_not_found(server, project):
    client = server.client
    for call in (client.project, client.job, client.export, lambda name: client.use_pipeline(project, name)):
        with pytest.raises(NotFound, match="nothing"):
            call("nothing")


def test_the_migrations_make_the_tables_that_the_code_declares(tmp_path):
    engine = sqlite_engine(tmp_path / "test.db", "NORMAL")
    migrate(engine)
    migrate(engine)
    with engine.connect() as connection:
        declared = {"include_name": lambda name, *_: not str(name).startswith("search_terms")}  # It is FTS5's.
        assert compare_metadata(MigrationContext.configure(connection, opts=declared), SQLModel.metadata) == []
