import pytest
from fastapi.testclient import TestClient

from tests.postcorrect.language import pairs
from unshelve_core.messages.lexicon import CompileAutomaton
from unshelve_core.messages.noise import NoiseRun
from unshelve_core.messages.postcorrect import CorrectorRun
from unshelve_core.runs.state import Run
from unshelve_core.settings import Settings
from unshelve_core.store import new_id
from unshelve_lexicon.automata import create_automaton
from unshelve_postcorrect.app import create_app
from unshelve_synth.noise.run import make_pairs

TOKEN = "a-token-for-the-tests"


@pytest.fixture(scope="session")
def correction_settings(tmp_path_factory):
    return Settings(home=tmp_path_factory.mktemp("correction"), service_token=TOKEN, cores=1)


@pytest.fixture(scope="session")
def postcorrect(correction_settings):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("UNSHELVE_HOME", str(correction_settings.home))
        patch.setenv("UNSHELVE_SERVICE_TOKEN", TOKEN)
        return TestClient(create_app(), headers={"Authorization": f"Bearer {TOKEN}"})


@pytest.fixture(scope="session")
def train_corrector(correction_settings):
    """The real stages, for a number of steps instead of seconds, so that a busy machine gets the same model."""
    from unshelve_postcorrect.training import run as training
    from unshelve_postcorrect.training import schedule

    def train(real, held_out, steps, **options):
        run = Run(new_id(), correction_settings)
        create_automaton(run.store, run.id, CompileAutomaton(texts=[pair.target for pair in real]))
        make_pairs(NoiseRun(pairs=real, count=20 * steps, seconds=600), run)
        spec = CorrectorRun(
            training=real, held_out=held_out, synthetic=run.id, automaton=run.id, seconds=1e6, **options
        )
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(schedule, "_most_steps", lambda *_: steps)
            return training.train_corrector(spec, run)

    return train


@pytest.fixture(scope="session", params=["edit", "attention"])
def trained(request, train_corrector):
    unlabeled = [pair.source for pair in pairs(50, seed=2)]
    return train_corrector(pairs(150), pairs(30, seed=1), 300, architecture=request.param, unlabeled=unlabeled)


@pytest.fixture
def correct(postcorrect, trained):
    def correct(lines, corrector=None, **options):
        body = {"corrector": trained.corrector.model_dump() | {"lexicon_weight": 0.1} | (corrector or {}), **options}
        return postcorrect.post("/v1/lines/correct", json={"lines": lines, **body}).raise_for_status().json()

    return correct
