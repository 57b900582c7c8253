import random

import pytest

from unshelve_core.errors import Conflict

WORDS = ["ɓana", "ɓolo", "kaɓa", "tumi", "sela", "moɓi", "wanda", "riko", "ɓesu", "nalu"]


def write_pairs(folder, sources, targets):
    lines = [" ".join(random.Random(seed).choices(WORDS, k=5)) + "\n" for seed in range(max(sources, targets))]
    (folder / "ocr.txt").write_text("".join(lines[:sources]).replace("ɓ", "b"), encoding="utf-8")
    (folder / "true.txt").write_text("".join(lines[:targets]), encoding="utf-8-sig", newline="\r\n")
    return "--source", folder / "ocr.txt", "--target", folder / "true.txt"


def test_a_corrector_from_text_pairs_corrects_text_and_leaves_scans_alone(server, project, scan, tmp_path):
    trained = server.command(
        "train-corrector", *write_pairs(tmp_path, 120, 120), "--project", project, "--minutes", 0.3
    )
    assert trained.stdout.endswith("Kept: corrector\n"), trained.stderr
    (tmp_path / "in.txt").write_bytes(b"tumi bana kaba\r\n\r\np. 142, 1906")
    corrected = server.command("correct", tmp_path / "in.txt", "--project", project)
    assert corrected.stdout == "tumi ɓana kaɓa\n\np. 142, 1906\n"
    (line,) = server.client.correction.correct(project, ["tumi bolo"])
    assert [(edit.start, edit.end, edit.replacement) for edit in line.edits] == [(5, 6, "ɓ")]
    assert set(server.client.read(scan, project=project, language="Latin").layers) == {"first_pass"}


@pytest.mark.parametrize(("sources", "targets"), [(3, 3), (10, 9)])
def test_too_few_or_unequal_lines_are_refused_at_once(server, project, tmp_path, sources, targets):
    result = server.command("train-corrector", *write_pairs(tmp_path, sources, targets), "--project", project)
    assert result.returncode == 1 and str(targets) in result.stderr
    assert server.http.get(f"/v1/projects/{project}/jobs").json() == []


def test_without_a_corrector_the_error_points_to_training(server, project):
    with pytest.raises(Conflict, match="train-corrector"):
        server.client.correction.correct(project, ["text"])
