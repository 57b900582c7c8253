"""Every request here goes to a mock on loopback. The one on 127.0.0.2 plays a host that is not allowed."""

import gzip
import io
import ssl
import subprocess
import time
from email.utils import formatdate
from ipaddress import ip_address
from itertools import repeat

import pytest

from tests.mock_server import Answer, mock_server, redirect
from unshelve_core.errors import FetchFailed, InvalidInput, RefusedAddress, TooLarge
from unshelve_gateway.outgoing.addresses import Policy, is_public
from unshelve_gateway.outgoing.client import Limits, Outgoing

NAMES = {"library.test": ["127.0.0.1"], "inside.test": ["127.0.0.2"], "both.test": ["127.0.0.1", "127.0.0.2"]}
SPECIAL = """0.0.0.0 10.1.2.3 100.64.0.1 127.0.0.1 169.254.1.1 172.16.0.1 192.0.0.9 192.168.1.1 198.18.0.1 224.0.0.1
255.255.255.255 :: ::1 ::ffff:10.0.0.1 ::10.0.0.1 64:ff9b::10.0.0.1 2002:a00:1:: fc00::1 fe80::1 ff02::1"""
"""These are only classified, and never requested."""


def resolve(host):
    if host not in NAMES:
        raise OSError("unknown")
    return NAMES[host]


def get(url, listed=("127.0.0.1",), resolver=resolve, most_bytes=2**20, seconds=10, client=None):
    file = io.BytesIO()
    (client or Outgoing(Policy(listed, resolver=resolver))).get(url, file, Limits(most_bytes, seconds))
    return file.getvalue()


@pytest.mark.parametrize("address", SPECIAL.split())
def test_no_range_of_special_addresses_counts_as_public(address):
    assert not is_public(ip_address(address))


@pytest.mark.parametrize("address", ["11.22.33.44", "::ffff:11.22.33.44", "64:ff9b::11.22.33.44", "2a00::1"])
def test_other_addresses_count_as_public(address):
    assert is_public(ip_address(address))


@pytest.mark.parametrize("host", ["127.0.0.1", "library.test", "LIBRARY.test"])
def test_by_default_an_address_that_is_not_public_is_refused_without_a_connection(mock, host):
    with pytest.raises(RefusedAddress, match="UNSHELVE_OUTGOING_HOSTS"):
        get(f"http://{host}:{mock.port}/", listed=[""])
    assert not mock.seen


@pytest.mark.parametrize("listed", ["library.test", " Library.Test. ", "127.0.0.1", "127.0.0.0/31"])
def test_the_operator_can_list_a_name_an_address_or_a_network(mock, listed):
    mock.serve("/a%20b?c", b"page")
    assert get(f"http://library.test:{mock.port}/a b?c#d", listed=[listed]) == b"page"
    assert mock.seen[0].headers["host"] == f"library.test:{mock.port}"


def test_a_name_is_refused_if_any_of_its_addresses_is(mock):
    with pytest.raises(RefusedAddress):
        get(f"http://both.test:{mock.port}/")
    assert not mock.seen


def test_the_address_that_was_checked_is_the_one_connected_to(mock):
    answers = iter([["127.0.0.1"], ["127.0.0.2"]])
    mock.serve("/", b"page")
    assert get(f"http://shifty.test:{mock.port}/", resolver=lambda host: next(answers)) == b"page"
    assert next(answers) == ["127.0.0.2"]


def test_with_only_listed_hosts_another_name_is_not_even_looked_up():
    with pytest.raises(RefusedAddress, match="not listed"):
        Policy(["127.0.0.1"], public=False, resolver=pytest.fail).addresses("library.test")


@pytest.mark.parametrize("host", ["127.0.0.2", "inside.test"])
def test_each_redirect_is_checked(mock, unlisted, host):
    mock.serve("/second", redirect(f"http://{host}:{unlisted.port}/"))
    with pytest.raises(RefusedAddress, match=host):
        get(mock.serve("/first", redirect("second")))
    assert mock.paths == ["/first", "/second"] and not unlisted.seen


def test_redirects_come_to_an_end(mock):
    with pytest.raises(FetchFailed, match="more than 8"):
        get(mock.serve("/loop", redirect("/loop")))


@pytest.mark.parametrize(
    "url", ["file:///x", "ftp://library.test/", "library.test", "http://", "http://library.test:99999", "http://a\n"]
)
def test_only_web_addresses_are_taken(url):
    with pytest.raises(InvalidInput, match="no http or https URL"):
        get(url)


def test_a_password_in_a_url_is_neither_sent_nor_repeated(mock):
    with pytest.raises(InvalidInput) as refusal:
        get(f"http://me:hunter2@127.0.0.1:{mock.port}/")
    assert "hunter2" not in str(refusal.value) and not mock.seen


@pytest.mark.parametrize(
    "answer",
    [
        Answer(bytes(2**20 + 1)),
        Answer(repeat(bytes(2**16))),
        Answer(gzip.compress(bytes(2**24)), headers={"Content-Encoding": "gzip"}),
    ],
    ids=["declared", "endless", "packed"],
)
def test_bytes_are_capped(mock, answer):
    with pytest.raises(TooLarge, match="1 MiB"):
        get(mock.serve("/", answer))


def test_a_body_at_the_cap_arrives_whole(mock):
    assert get(mock.serve("/", Answer(gzip.compress(bytes(2**20)), headers={"Content-Encoding": "gzip"}))) == bytes(
        2**20
    )


def test_time_is_capped_for_a_server_that_keeps_dripping(mock):
    drip = (time.sleep(0.05) or b"." for _ in repeat(None))
    with pytest.raises(FetchFailed, match="in time"):
        get(mock.serve("/", Answer(drip)), seconds=0.3)


def test_a_cut_answer_is_fetched_again_from_its_start(mock):
    cut = Answer(iter([b"a long beg"]), headers={"Content-Length": 100})
    assert get(mock.serve("/", [cut, b"page"])) == b"page"


def test_retry_after_is_waited_for(mock):
    assert get(mock.serve("/", [Answer(status=429, headers={"Retry-After": "1"}), b"page"])) == b"page"
    assert mock.seen[1].time - mock.seen[0].time >= 1


@pytest.mark.parametrize("later", ["3600", formatdate(time.time() + 3600, usegmt=True)], ids=["seconds", "date"])
def test_a_long_retry_after_fails_at_once_and_holds_for_the_whole_host(mock, later):
    client = Outgoing(Policy(["127.0.0.1"], resolver=resolve))
    for url in (mock.serve("/1", Answer(status=503, headers={"Retry-After": later})), mock.serve("/2", b"page")):
        with pytest.raises(FetchFailed, match="left alone"):
            get(url, client=client)
    assert mock.paths == ["/1"]


def test_a_certificate_is_checked_against_the_name_and_not_the_address(tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    request = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=library.test"
    names = ["-addext", "subjectAltName=DNS:library.test"]
    subprocess.run([*request.split(), *names, "-keyout", key, "-out", certificate], check=True, capture_output=True)
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    client = Outgoing(Policy(["127.0.0.1"], resolver=lambda host: ["127.0.0.1"]))
    with mock_server(tls=tls) as mock:
        mock.serve("/", b"page")
        assert get(f"https://library.test:{mock.port}/", client=client) == b"page"
        with pytest.raises(FetchFailed, match="not valid for 'other"):
            get(f"https://other.test:{mock.port}/", client=client)
