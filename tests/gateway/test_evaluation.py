import pytest


def test_it_gives_error_rates_and_the_commonest_confusions(server):
    result = server.client.evaluate(output="bana ba nko", truth="ɓana ɓa nko")
    assert (result.cer, result.wer) == (pytest.approx(100 * 2 / 11), pytest.approx(100 * 2 / 3))
    assert [(each.truth, each.output, each.count) for each in result.confusions] == [("ɓ", "b", 2)]


def test_unicode_form_and_line_breaks_are_no_errors(server):
    assert (
        server.client.evaluate(output="a\u1e47\u1e47i\r\n\u1eb9\u0301", truth="an\u0323n\u0323i e\u0323\u0301").cer == 0
    )


def test_an_empty_truth_has_no_error_rate(server):
    assert server.http.post("/v1/evaluate", json={"output": "a", "truth": " "}).status_code == 422
