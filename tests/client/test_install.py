"""`unshelve[all]` installed outside the checkout. To save minutes, it borrows this environment's dependencies."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from tests.suite import environment, run_command

CHECKOUT = Path(__file__).parents[2]


def call(*command, cwd=None):
    return subprocess.run(command, cwd=cwd, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """A git repository of the checkout as it is now, with what is not yet committed."""
    folder = tmp_path_factory.mktemp("repository")
    shutil.copytree(CHECKOUT, folder, ignore=shutil.ignore_patterns(".git", ".venv", ".*_cache"), dirs_exist_ok=True)
    identity = "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"
    for arguments in (["init", "--quiet"], ["add", "."], ["commit", "--quiet", "--message", "All of it"]):
        call("git", *identity, *arguments, cwd=folder)
    return folder


def wheel(repository, folder):
    call(sys.executable, "-m", "pip", "wheel", "--quiet", "--no-deps", "--wheel-dir", folder, repository)
    return next(folder.glob("*.whl")).as_uri()


def git_url(repository, folder):
    return repository.as_uri().replace("file://", "git+file://localhost")  # pip 23 refuses a URL with no host.


@pytest.mark.parametrize("address_of", [wheel, git_url])
def test_the_installed_command_digitizes(address_of, repository, scan, tmp_path):
    venv = tmp_path / "venv"
    call(sys.executable, "-m", "venv", "--without-pip", venv)
    # A path file adds the packages, but not the path file through which they include the checkout.
    (next(venv.glob("lib/*/site-packages")) / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    call(venv / "bin/python", "-m", "pip", "install", "--quiet", f"unshelve[all] @ {address_of(repository, tmp_path)}")
    assert str(venv) in call(venv / "bin/python", "-c", "import unshelve_ocr; print(unshelve_ocr)", cwd=tmp_path)

    env, program = environment(tmp_path / "home"), [venv / "bin/unshelve"]
    result = run_command(
        "digitize", scan, "--out", "text", "--language", "Latin", program=program, env=env, cwd=tmp_path
    )
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "text/river.txt").read_text() == "The river runs north\nand the boats come home\n"
