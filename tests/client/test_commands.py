import signal
import subprocess
import sys

import pytest

from tests.suite import UNSHELVE, environment, numbered_pages, run_command, until, write_scan


def written(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def test_digitize_mirrors_folders_in_every_format(server, tmp_path):
    write_scan(tmp_path / 'in/vol 1/Livre "é" 50%.v2.PDF', "The first page", "The second page")
    arguments = "--out", tmp_path / "out", "--language", "Latin", "--format", "txt, JSON,alto,page,hocr"
    result = server.command("digitize", tmp_path / "in", *arguments)
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
    by_page = [f"{page}.{kind}" for page in ("0001", "0002") for kind in ("alto.xml", "hocr", "page.xml")]
    assert written(tmp_path / "out") == [f'vol 1/Livre "é" 50%.v2.{end}' for end in [*by_page, "json", "txt"]]
    assert next(tmp_path.glob("out/*/*.txt")).read_text() == "The first page\n\fThe second page\n"


def test_a_bad_file_is_named_and_fails_the_command_after_the_others_are_written(server, scan, tmp_path):
    (tmp_path / "broken.tif").write_text("no image")
    (tmp_path / "notes.docx").touch()
    result = server.command("digitize", tmp_path, "--out", tmp_path / "out", "--language", "Latin")
    assert (result.returncode, written(tmp_path / "out")) == (1, ["river.txt"])
    assert all(part in result.stderr for part in ("broken.tif", "notes.docx", "1 of 2 pages failed"))


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--format", "docx"], "no format 'docx'"),
        (["--language", "klingon"], "klingon"),
        (["--project", "a/b"], "'a/b' cannot be"),
        (["absent.png"], "no file or folder absent.png"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(server, scan, tmp_path, arguments, cause):
    result = server.command("digitize", scan, "--out", tmp_path / "out", *arguments)
    assert result.returncode == 1 and result.stderr.startswith("Error: ") and cause in result.stderr


def test_two_inputs_for_one_output_are_refused_before_any_work(tmp_path):
    for name in ("a.tif", "a.jpg"):
        write_scan(tmp_path / "in" / name, "A page")
    result = run_command("digitize", tmp_path / "in", "--out", tmp_path / "out", env=environment(tmp_path / "home"))
    assert result.returncode == 1 and "a.tif" in result.stderr and "a.jpg" in result.stderr
    assert written(tmp_path) == ["in/a.jpg", "in/a.tif"]


def test_a_wrong_key_is_reported(server, tmp_path):
    env = environment(tmp_path, UNSHELVE_URL=server.url, UNSHELVE_KEY="wrong")
    result = run_command("pipelines", "--project", "p", env=env)
    assert result.returncode == 1 and "valid key" in result.stderr


def test_an_interrupted_command_cancels_its_job(server, project, tmp_path):
    book = write_scan(tmp_path / "long.tif", *numbered_pages(40))
    arguments = ["digitize", book, "--out", tmp_path, "--project", project, "--language", "Latin"]
    with subprocess.Popen([*UNSHELVE, *arguments], env=environment(server.home)) as command:
        (job,) = until(lambda: [job for job in server.client.jobs(project) if job.pages_done])
        command.send_signal(signal.SIGTERM)
    assert command.returncode != 0 and server.client.job(job.id).status == "cancelled"


def imported_by(module):
    code = f"import sys, {module}; print(*sys.modules)"
    return {name.split(".")[0] for name in subprocess.check_output([sys.executable, "-c", code], text=True).split()}


def test_help_needs_neither_httpx_nor_pydantic():
    assert not imported_by("unshelve.cli") & {"httpx", "pydantic"}


def test_the_client_needs_none_of_the_servers_libraries():
    commands = ", ".join(
        f"unshelve.commands.{name}" for name in ("correction", "demo", "failures", "pipelines", "serve")
    )
    assert not imported_by(commands) & {"fastapi", "numpy", "obstore", "pydantic_settings", "rapidfuzz", "regex"}
