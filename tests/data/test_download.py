"""Downloads, against a server and a package folder that the tests set up."""

import hashlib
import os
import random
import subprocess
import sys
import zipfile
from dataclasses import replace

import pytest

from nlpcourse import data
from nlpcourse.data import cache, gpt, sources
from nlpcourse.data.download import fetch
from nlpcourse.data.sources import Source
from nlpcourse.errors import CourseError

pytestmark = pytest.mark.usefixtures("empty_cache")
CONTENT = random.Random(0).randbytes(400_000)
CHUNK = 2**16


def source_of(content, location, name="toy.bin", **options):
    digest = hashlib.sha256(content).hexdigest()
    return Source(name, "CC0", len(content), digest, location, **options)


@pytest.fixture
def toy(server):
    server.content = CONTENT
    return source_of(CONTENT, f"{server.url}/toy.bin")


def test_a_file_is_downloaded_once(server, toy):
    assert fetch(toy).read_bytes() == fetch(toy).read_bytes() == CONTENT
    assert server.starts == [0]


def test_a_download_goes_on_from_where_it_broke(server, toy, empty_cache):
    server.cuts = [CHUNK, CHUNK, 0]
    with pytest.raises(CourseError, match="stopped sending.*nlpcourse fetch"):
        fetch(toy)
    assert not (empty_cache / toy.name).exists()
    assert fetch(toy).read_bytes() == CONTENT
    assert server.starts == [0, CHUNK, 2 * CHUNK, 2 * CHUNK]


@pytest.mark.parametrize("status", [206, 200], ids=["ranges", "no ranges"])
def test_a_slice_of_a_file(server, toy, status):
    server.status, wanted = status, CONTENT[100_000:250_000]
    assert fetch(source_of(wanted, toy.location, offset=100_000)).read_bytes() == wanted


def test_wrong_bytes_are_not_kept(server, toy):
    server.content = CONTENT[::-1]
    with pytest.raises(CourseError, match="wrong SHA-256"):
        fetch(toy)
    server.content = CONTENT
    assert fetch(toy).read_bytes() == CONTENT


def test_a_refusal_is_quoted(server, toy):
    server.status = 403
    with pytest.raises(CourseError, match="answered 403"):
        fetch(toy)


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_asked_again(server, toy, status, monkeypatch):
    waits = []
    monkeypatch.setattr("time.sleep", waits.append)
    server.mishaps = [(status, {"Retry-After": seconds}, b"Busy") for seconds in ("2", "9999")]
    assert fetch(toy).read_bytes() == CONTENT
    assert waits == [2, 30]


def test_a_server_that_stays_busy_is_quoted(server, toy, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    server.status = 429
    with pytest.raises(CourseError, match="answered 429"):
        fetch(toy)
    assert len(server.starts) == 5


@pytest.mark.parametrize("headers", [{"Content-Type": "text/html; charset=utf-8"}, {}])
@pytest.mark.parametrize("earlier", [0, CHUNK])
def test_a_login_page_is_named_and_not_kept(server, toy, headers, earlier):
    server.mishaps = [(206, {}, CONTENT[:earlier])] * bool(earlier)
    server.mishaps.append((200, headers, b"<html>Please log in</html>" * 4000))
    with pytest.raises(CourseError, match="login page"):
        fetch(toy)
    assert fetch(toy).read_bytes() == CONTENT
    assert server.starts[-1] == earlier


def test_an_unreachable_tokenizer_gets_one_line(server, toy, monkeypatch):
    monkeypatch.setitem(sources.TIKTOKEN_TABLES, "o200k_base", toy)
    server.shutdown()
    server.server_close()
    with pytest.raises(CourseError, match=r"\A[^\n]*could not be reached[^\n]*\Z"):
        data.gpt_encoding("o200k_base")


def test_a_table_in_tiktokens_own_cache_is_used(server, toy, tmp_path, monkeypatch):
    monkeypatch.setitem(sources.TIKTOKEN_TABLES, "o200k_base", toy)
    (tmp_path / "tiktoken").mkdir()
    (tmp_path / "tiktoken" / hashlib.sha1(toy.location.encode()).hexdigest()).write_bytes(CONTENT)
    assert gpt.tiktoken_table("o200k_base").read_bytes() == CONTENT
    assert server.starts == []


def test_a_mirror_of_the_hub(server, toy, monkeypatch):
    monkeypatch.setenv("HF_ENDPOINT", server.url)
    assert fetch(replace(toy, location=f"{sources.HUB}/toy.bin")).read_bytes() == CONTENT


def test_offline_nothing_is_asked_for_and_fetch_all_says_what_is_missing(server, toy, monkeypatch):
    monkeypatch.setenv("NLPCOURSE_OFFLINE", "1")
    with pytest.raises(CourseError, match="NLPCOURSE_OFFLINE"):
        fetch(toy)
    assert server.starts == []
    lines = []
    missing = data.fetch_all(lines.append)
    assert {"PubMed abstracts", "gpt2", *data.OPTIONAL} < missing.keys()
    assert [line.split()[0] for line in lines] == ["ready"] + ["MISSING"] * len(missing)


def test_fetch_all_discards_a_damaged_file(toy, monkeypatch):
    path = fetch(toy)
    monkeypatch.setenv("NLPCOURSE_OFFLINE", "1")
    monkeypatch.setattr(sources, "SOURCES", [toy])
    data.fetch_all()
    assert path.exists()
    path.write_bytes(CONTENT[::-1])
    data.fetch_all()
    assert not path.exists()


def test_a_cache_folder_that_cannot_be_made(toy, empty_cache):
    empty_cache.write_text("a file is in the way")
    with pytest.raises(CourseError, match="set NLPCOURSE_CACHE"):
        fetch(toy)


def test_processes_share_one_download_and_one_build(server, toy):
    script = f"""
import time
from nlpcourse.data import cache, download
from nlpcourse.data.sources import Source
def build(path):
    print("built")
    with path.open("w") as file:
        file.write("half"); file.flush(); time.sleep(0.3); file.write("way")
print(download.fetch({toy!r}).stat().st_size, cache.derived("slow", build).read_text())
"""
    command = [sys.executable, "-c", script]
    processes = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    outputs = sorted(process.communicate()[0] for process in processes)
    assert outputs == ["400000 halfway\n"] * 2 + ["built\n400000 halfway\n"]
    assert server.starts == [0]


def test_an_interrupted_build_is_not_mistaken_for_a_whole_one():
    def interrupted(path):
        path.write_text("ha")
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        cache.derived("slow", interrupted)
    assert cache.derived("slow", lambda path: path.write_text("whole")).read_text() == "whole"


def test_files_come_out_of_a_wheel_through_pips_own_settings(tmp_path, empty_cache, monkeypatch):
    with zipfile.ZipFile(tmp_path / "toy-1.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr(
            "toy-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: toy\nVersion: 1.0"
        )
        wheel.writestr("toy-1.0.dist-info/WHEEL", "Wheel-Version: 1.0")
        wheel.writestr("toy/a", b"first")
        wheel.writestr("toy/b", b"second")
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", tmp_path.as_uri())
    a = source_of(b"first", "toy/a", "a", wheel="toy==1.0")
    b = source_of(b"second", "toy/b", "b", wheel="toy==1.0")
    monkeypatch.setattr(sources, "SOURCES", [a, b])
    assert fetch(a).read_bytes() == b"first"
    assert (empty_cache / "b").read_bytes() == b"second"
    with pytest.raises(CourseError, match=r"toy==2\.0.*No matching.*nlpcourse fetch"):
        fetch(replace(a, name="c", wheel="toy==2.0"))
