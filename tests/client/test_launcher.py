import socket

from tests.suite import environment, processes_of, program_of, run_command, serving, until
from unshelve.suite.home import Home
from unshelve.suite.lease import lease


def test_a_command_starts_what_it_needs_and_leaves_nothing_running(scan, tmp_path):
    env = environment("home", HTTP_PROXY="http://proxy.invalid")
    result = run_command("digitize", scan.name, "--out", "out", "--language", "Latin", env=env, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert (tmp_path / "out/river.txt").read_text() == "The river runs north\nand the boats come home\n"
    assert processes_of(tmp_path / "home") == {}


def test_a_second_command_attaches_and_is_not_cut_off_when_the_first_ends(tmp_path):
    with serving(tmp_path) as first, lease(Home(tmp_path)) as second:
        assert second.url == first.url
        assert program_of(tmp_path, "gateway") and not program_of(tmp_path, "synth")
        first.process.terminate()
        assert first.process.wait() == 0
        assert first.client.open_project("still-there").name == "still-there"
    assert processes_of(tmp_path) == {}


def test_the_suite_ends_when_its_last_command_is_killed(tmp_path):
    with serving(tmp_path) as server:
        server.process.kill()
        until(lambda: not processes_of(tmp_path), 10)


def test_a_port_that_is_taken_is_reported(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run_command("serve", "--port", taken.getsockname()[1], env=environment(tmp_path))
    assert result.returncode == 1 and "already in use" in result.stderr


def test_a_program_that_cannot_start_is_reported_with_its_log(tmp_path):
    result = run_command("pipelines", "--project", "p", env=environment(tmp_path, UNSHELVE_CORES="none"))
    assert result.returncode == 1 and "gateway program cannot start" in result.stderr
    assert "cores" in (tmp_path / "suite.log").read_text()
