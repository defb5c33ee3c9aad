"""`sartor dress URL`, against servers on loopback."""

import gzip
import json
import os
import shutil
import struct
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from email.utils import formatdate
from unicodedata import normalize
from urllib.parse import quote

import hosting
import numpy as np
import pytest
from catalogs import files_of, glb_json, index_of, items_of, sum_of
from dolls import draw, pixels, stack, write_json
from hosting import cut, endless, other, reply, serve, silent, stall, status, wrong

WORN = ("body/a", "hair/a", "hat/a")
INDEX = "wardrobe.json"
BRIEF = ("--timeout", 0.3)


@pytest.fixture(autouse=True)
def environment(monkeypatch, tmp_path):
    for name in list(os.environ):
        if name.lower().endswith("_proxy") or name in ("CURL_CA_BUNDLE", "SSL_CERT_FILE"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


class Shop:
    """A doll, its catalog on a server, and a customer."""

    def __init__(self, sartor, folder, host):
        self.sartor, self.folder, self.host = sartor, folder, host
        self.doll = draw(folder / "doll", *WORN, "hair/b", "hat/b")
        self.publish()

    def publish(self):
        self.sartor("publish", self.doll, "-o", self.host.folder)
        self.index = index_of(self.host.folder)
        self.hair = items_of(self.index)["hair/a"]["file"]

    def run(self, *flags, url=None, worn=WORN, output="look.png", **options):
        wear = [name.replace("/", "=") for name in worn]
        words = ["dress", url or self.host.url, "--wear", *wear, "-o", output, *flags]
        return self.sartor(*words, timeout=25, **options)

    def dress(self, *flags, worn=WORN, output="look.png", **options):
        (self.folder / output).unlink(missing_ok=True)
        done = self.run(*flags, worn=worn, output=output, **options)
        assert np.array_equal(pixels(self.folder / output), stack(self.doll, *worn))
        self.assert_cache_is_sound()
        return done

    def refused(self, *flags, **options):
        (self.folder / "look.png").unlink(missing_ok=True)
        message = self.run(*flags, code=1, **options).stderr
        assert not (self.folder / "look.png").exists()
        self.assert_cache_is_sound()
        return message

    def cached(self):
        return sorted((self.folder / "cache/sartor/files").glob("[!.]*"))

    def assert_cache_is_sound(self):
        assert all(path.name == sum_of(path.read_bytes()) for path in self.cached())


@pytest.fixture
def shop(sartor, tmp_path):
    with hosting.hosting(tmp_path / "site") as host:
        yield Shop(sartor, tmp_path, host)


def test_just_what_is_worn_is_fetched_and_only_once(shop):
    shop.dress()
    assert shop.host.take_answers() == [
        (path, 200) for path in sorted({INDEX, *files_of(shop.index, *WORN)})
    ]
    report = json.loads(shop.dress("--json").stdout)
    assert report["network"] == {"downloaded": 0, "bytes": 0, "cached": 3, "offline": False}
    assert shop.host.take_answers() == [(INDEX, 304)]
    shop.dress(worn=("body/a", "hair/b"))
    assert shop.host.take_answers() == [(*files_of(shop.index, "hair/b"), 200), (INDEX, 304)]


def test_files_come_in_parallel(shop):
    together = threading.Barrier(len(WORN), timeout=5)
    for path in files_of(shop.index, *WORN):
        shop.host.plan(path, lambda request, body: (together.wait(), serve(request, body)))
    shop.dress()


def test_every_form_of_the_address_shares_the_cache(shop):
    shutil.copytree(shop.host.folder, shop.folder / "copy")
    shutil.move(shop.folder / "copy", shop.host.folder / "my dölls")
    base = f"{shop.host.url}/my dölls"
    shop.dress(url=base)
    shop.host.take_answers()
    for url in (base + "/", f"{base}/{INDEX}", f"{shop.host.url}/my%20d%C3%B6lls#top"):
        shop.dress(url=url)
        assert shop.host.take_answers() == [(f"my dölls/{INDEX}", 304)]


def test_a_query_goes_with_every_request_and_into_no_message(shop):
    url = shop.host.url.replace("://", "://ann:secret@") + "/?token=secret"
    shop.host.plan(shop.hair, status(403), serve)
    assert "secret" not in shop.refused(url=url)
    shop.dress(url=url)
    assert all(path.endswith("?token=secret") for path, _ in shop.host.requests)


def test_a_server_with_only_dates_shows_each_new_catalog_at_once(shop):
    with hosting.hosting(shop.host.folder, hosting.PlainHandler) as host:
        for name in ("hat/c", "hat/d", "hat/e"):
            draw(shop.doll, name)
            shop.publish()
            shop.dress(url=host.url, worn=[name])
        host.take_answers()
        shop.dress(url=host.url, worn=[name])
        assert host.take_answers() == [(INDEX, 200)]


@pytest.mark.parametrize("handler", [hosting.Handler, hosting.PlainHandler])
@pytest.mark.parametrize("age", [0, 3600])
def test_a_catalog_that_is_rolled_back_with_its_old_time_is_seen(shop, handler, age):
    path = shop.host.folder / INDEX
    earlier, old_doll = path.read_bytes(), shutil.copytree(shop.doll, shop.folder / "old")
    shutil.copy(shop.doll / "hair/b.png", shop.doll / "hair/a.png")
    shop.publish()
    with hosting.hosting(shop.host.folder, handler) as host:
        shop.dress(url=host.url)
        then = path.stat().st_mtime - age
        path.write_bytes(earlier)
        os.utime(path, (then, then))
        shop.doll = old_doll
        shop.dress(url=host.url)
        shop.dress("--offline", url=host.url)


@pytest.mark.parametrize("saved, typed", [("NFD", "NFC"), ("NFC", "NFD")])
@pytest.mark.parametrize("escape", [str, quote])
def test_an_address_finds_a_folder_in_the_other_unicode_form(shop, saved, typed, escape):
    shutil.copytree(shop.host.folder, shop.folder / "copy")
    shutil.move(shop.folder / "copy", shop.host.folder / normalize(saved, "poupée 인형"))
    url = f"{shop.host.url}/{escape(normalize(typed, 'poupée 인형'))}"
    shop.dress(url=f"{url}?key=%C3%A9")
    assert all(path.endswith("?key=%C3%A9") for path, _ in shop.host.requests)
    shop.dress("--offline", url=f"{url}?key=%C3%A9")
    assert f"{quote(normalize(typed, 'ée 인형'))}2/{INDEX}: " in shop.refused(url=url + "2")


@pytest.mark.parametrize("code", [429, 503])
@pytest.mark.parametrize("as_date", [False, True])
def test_a_pause_that_the_server_asks_for_is_kept(shop, code, as_date):
    ready = []

    def busy_for_a_second(request, body):
        if not ready:
            ready.append(int(time.time()) + 2 if as_date else time.time() + 1)
            after = formatdate(ready[0], usegmt=True) if as_date else "1"
            return reply(request, code=code, Retry_After=after)
        return serve(request, body if time.time() >= ready[0] else None)

    shop.host.plan(shop.hair, busy_for_a_second)
    shop.dress()


@pytest.mark.parametrize("after", ["86400", "Fri, 31 Dec 2100 23:59:59 GMT"])
def test_a_long_pause_is_neither_waited_for_nor_cut_short(shop, after):
    shop.host.plan(INDEX, status(503, Retry_After=after), serve)
    assert "asks for a pause of" in shop.refused()
    assert len(shop.host.requests) == 1
    shop.dress()
    shop.host.plan(INDEX, status(429, Retry_After=after))
    assert "working from the cache" in shop.dress().stderr


@pytest.mark.parametrize("after", ["soon", "-5", "", "Sun, 06 Nov 1994 08:49:37 GMT"])
def test_a_pause_that_is_past_or_unreadable_is_none(shop, after):
    shop.host.plan(INDEX, status(503, Retry_After=after), serve)
    shop.dress()


def test_a_compressed_index_is_read(shop):
    shop.host.plan(
        INDEX, lambda request, body: reply(request, gzip.compress(body), Content_Encoding="gzip")
    )
    shop.dress()


def test_offline_uses_the_cache_alone(shop):
    assert "run once without it" in shop.refused("--offline")
    shop.dress()
    shop.host.requests.clear()
    assert shop.dress("--offline").stderr == ""
    assert "is not in the cache" in shop.refused("--offline", worn=["hat/b"])
    assert shop.host.requests == []


@pytest.mark.parametrize("fault", [None, status(503), silent, cut])
def test_a_server_that_is_down_gives_the_cached_look_and_a_warning(shop, fault):
    shop.dress()
    shop.host.plan(INDEX, fault) if fault else shop.host.hang_up()
    assert "warning: working from the cache" in shop.dress(*BRIEF).stderr


def test_a_server_that_is_down_is_named_when_the_cache_lacks_something(shop):
    shop.dress()
    shop.host.hang_up()
    assert "the server is down" in shop.refused(worn=["hat/b"])
    assert f"{shop.host.url}/{INDEX}: " in shop.refused("--cache", "empty")


@pytest.mark.parametrize("fault", [status(500), status(429), cut, wrong, stall])
def test_a_passing_fault_is_overcome(shop, fault):
    shop.host.plan(shop.hair, fault, serve)
    shop.host.plan(INDEX, status(500), serve)
    shop.dress("--timeout", 1)


def test_wrong_bytes_are_asked_for_again_past_any_cache(shop):
    shop.host.plan(shop.hair, wrong, serve)
    shop.dress()
    asked = [head["Cache-Control"] for path, head in shop.host.requests if shop.hair in path]
    assert asked == [None, "no-cache"]


@pytest.mark.parametrize(
    "fault, cause",
    [
        (status(404), "answered 404"),
        (status(500), "answered 500"),
        (status(304), "answered 304"),
        (silent, "timed out"),
        (stall, "timed out"),
        (endless(1, 0.05), "timed out"),
        (endless(), "is longer than"),
        (cut, "bytes remaining"),
        (wrong, "SHA-256"),
        (other(b"short"), "has 5 bytes"),
    ],
)
def test_a_lasting_fault_is_named_and_leaves_no_trace(shop, fault, cause):
    shop.host.plan(shop.hair, fault)
    message = shop.refused(*(BRIEF if cause == "timed out" else ()))
    assert cause in message and f"{shop.host.url}/{shop.hair}" in message
    shop.host.plan(shop.hair, serve)
    shop.dress()


@pytest.mark.parametrize(
    "fault, cause",
    [
        (status(404), "answered 404"),
        (other(b"<html>Sign in</html>"), INDEX),
        (other(b""), INDEX),
        (other(b'{"version": 1}'), "`sartor publish`"),
        (other(b'{"version": 9, "files": {}}'), "version 9"),
    ],
)
def test_a_bad_index_does_not_displace_a_good_one(shop, fault, cause):
    shop.dress()
    shop.host.plan(INDEX, fault)
    assert cause in shop.refused()
    shop.dress("--offline")


def test_an_endless_index_ends(shop):
    shop.host.plan(INDEX, endless(4096, 0.01))
    assert "timed out" in shop.refused("--timeout", 0.5)
    assert len(shop.host.requests) == 1
    shop.host.plan(INDEX, endless(1 << 20))
    assert "longer than the limit of 256 MiB" in shop.refused()


def test_names_from_a_server_cannot_command_the_terminal(shop):
    shop.index["\x1b[2J"] = 0
    hats = shop.index["slots"]["hat"]
    hats["items"]["\x1b[31m\r"] = hats["items"].pop("b")
    hats["default"] = "\x1b[31m\r"
    write_json(shop.host.folder / INDEX, shop.index)
    done = shop.run(worn=["body/a"])
    assert r"hat=\x1b[31m\x0d" in done.stdout and r"\x1b[2J" in done.stderr
    message = shop.refused(worn=["hat/[31m"])
    assert r"\x1b[31m" in message and "\x1b" not in message + done.stdout + done.stderr


@pytest.mark.parametrize("typed", ["b.png", "hair_b", "b_hair.png"])
def test_an_item_still_answers_to_the_name_of_its_file(shop, typed):
    assert "hair=b" in shop.run(worn=[f"hair/{typed}"]).stdout
    assert "no item named" in shop.refused(worn=[f"hair/x{typed}"])


@pytest.mark.parametrize("command", ["check", "init"])
def test_other_commands_say_that_they_read_no_address(shop, command):
    assert "give the wardrobe's folder" in shop.sartor(command, shop.host.url, code=1).stderr


def test_a_half_uploaded_catalog_does_not_displace_a_whole_one(shop):
    shop.dress()
    shutil.copytree(shop.doll, shop.folder / "old")
    shutil.copy(shop.doll / "hair/b.png", shop.doll / "hair/a.png")
    shop.publish()
    shop.host.plan(shop.hair, status(404))
    shop.refused()
    shop.doll = shop.folder / "old"
    shop.dress("--offline")


def test_redirects_are_followed_and_a_moved_index_takes_its_files_along(shop):
    shutil.move(shop.host.folder / shop.hair, shop.host.folder / "elsewhere")
    shop.host.plan(shop.hair, status(307, Location="/elsewhere"))
    shop.host.plan(f"latest/{INDEX}", status(302, Location=f"/{INDEX}"))
    shop.dress(url=f"{shop.host.url}/latest")


def test_a_redirect_to_a_signed_address_holds_for_that_file_alone(shop):
    (shop.host.folder / "blobs").mkdir()
    shutil.move(shop.host.folder / INDEX, shop.host.folder / "blobs" / INDEX)
    shop.host.plan(INDEX, status(302, Location=f"/blobs/{INDEX}?signature=1"))
    shop.dress()


def test_a_redirect_cannot_go_round_or_lead_to_a_local_file(shop):
    shop.host.plan(shop.hair, status(302, Location=f"/{shop.hair}"))
    assert "redirects" in shop.refused()
    shop.host.plan(shop.hair, status(302, Location=(shop.host.folder / shop.hair).as_uri()))
    assert "a redirect may lead only to" in shop.refused()
    assert "http:// or https://" in shop.refused(url=shop.host.folder.as_uri())


@pytest.mark.parametrize(
    "name", ["../x.png", "files/../../x.png", "..\\x.png", "%2e%2e/x.png", "PATH", "URI", "URL"]
)
@pytest.mark.parametrize("listed", [True, False])
def test_a_catalog_cannot_name_a_file_outside_itself(shop, name, listed):
    outside = shutil.copy(shop.host.folder / shop.hair, shop.folder / "x.png")
    forms = {"PATH": str(outside), "URI": outside.as_uri(), "URL": f"{shop.host.url}/x.png"}
    name = items_of(shop.index)["hair/a"]["file"] = forms.get(name, name)
    if listed:
        shop.index["files"][name] = shop.index["files"][shop.hair]
    write_json(shop.host.folder / INDEX, shop.index)
    assert "x.png" in shop.refused()
    assert shop.host.take_answers() == [(INDEX, 200)]
    assert not (shop.folder / "cache").exists()


def test_runs_share_a_cache_at_the_same_time(shop):
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda i: shop.dress(output=f"look{i}.png"), range(4)))
    assert [run.stderr for run in runs] == [""] * 4
    shop.dress("--offline")


def test_a_damaged_cache_heals(shop):
    shop.dress()
    for path in shop.cached():
        path.write_bytes(path.read_bytes()[:-1] + b"?")
    assert "is damaged" in shop.dress().stderr
    for path in (shop.folder / "cache/sartor/indexes").iterdir():
        path.write_bytes(b"\0\xff")
    shop.dress()
    assert shop.dress("--offline").stderr == ""


def test_the_cache_is_where_the_user_says(shop, monkeypatch):
    shop.dress("--cache", "mine")
    assert (shop.folder / "mine/files").is_dir() and not shop.cached()
    monkeypatch.delenv("XDG_CACHE_HOME")
    monkeypatch.setenv("HOME", str(shop.folder / "home"))
    shop.dress()
    assert (shop.folder / "home/.cache/sartor/files").is_dir()
    assert shop.dress("--cache", "doll/hat/a.png/cache").stderr.count("are not kept") == 1


def test_https_needs_a_trusted_certificate_and_never_falls_back_to_http(shop, monkeypatch):
    context, certificate = hosting.certify(shop.folder)
    with hosting.hosting(shop.host.folder, context=context) as host:
        assert "SSL_CERT_FILE" in shop.refused(url=host.url)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        shop.dress(url=host.url)
        host.plan(INDEX, status(302, Location=f"{shop.host.url}/{INDEX}"))
        assert "a redirect may lead only to HTTPS" in shop.refused(url=host.url)
    assert shop.host.requests == []


@pytest.fixture
def armoury(sartor, root, tmp_path):
    sartor("publish", root / "samples/adventurer", "-o", "site", "--thumbnail-size", 16)
    with hosting.hosting(tmp_path / "site") as host:
        yield host


def test_a_3d_look_fetches_its_models_and_textures_once(sartor, root, tmp_path, armoury):
    index = index_of(armoury.folder)
    report = sartor.json("dress", armoury.url, "-o", "url.glb", "--save-look", "look.json")
    sartor("dress", root / "samples/adventurer", "--look", "look.json", "-o", "folder.glb")
    assert (tmp_path / "url.glb").read_bytes() == (tmp_path / "folder.glb").read_bytes()
    paths = [path for path, _ in armoury.take_answers()]
    assert len(set(paths)) == len(paths) == report["network"]["downloaded"] + 1
    assert report["network"]["cached"] == 0
    assert not {item["thumbnail"] for item in items_of(index).values()} & set(paths)


@pytest.mark.parametrize("uri", ["PATH", "URI", "../../x.png", "../x.png", "x.png"])
def test_a_downloaded_model_cannot_name_a_local_file(sartor, tmp_path, armoury, uri):
    index = index_of(armoury.folder)
    name, item = next(
        (name, item)
        for name, item in items_of(index).items()
        if "needs" in index["files"].get(item.get("file"), {})
    )
    facts, path = index["files"][item["file"]], armoury.folder / item["file"]
    local = shutil.copy(armoury.folder / facts["needs"][0], tmp_path / "x.png")
    gltf, data = glb_json(path), path.read_bytes()
    gltf["images"][0]["uri"] = {"PATH": str(local), "URI": local.as_uri()}.get(uri, uri)
    text = json.dumps(gltf).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += data[20:][struct.unpack_from("<I", data, 12)[0]:]
    path.write_bytes(data[:8] + struct.pack("<I", 12 + len(chunks)) + chunks)
    facts.update(size=path.stat().st_size, sha256=sum_of(path.read_bytes()))
    write_json(armoury.folder / INDEX, index)
    wear = name.replace("/", "=")
    assert "x.png" in sartor.error("dress", armoury.url, "--wear", wear, "-o", "look.glb")
    assert not any("x.png" in path for path, _ in armoury.requests)


def test_the_cache_drops_what_was_used_longest_ago(shop):
    shop.dress(worn=WORN[:2])
    files = shop.cached()[0].parent
    for path in shop.cached():
        os.utime(path, (1, 1))
    old, recent, other = files / ("a" * 64), files / ("b" * 64), files / "holiday.mp4"
    for age, path in enumerate([other, old, recent], 2):
        path.touch()
        os.truncate(path, 1 << 30)
        os.utime(path, (age, age))
    shop.run()
    assert not old.exists() and recent.exists() and other.exists()
    shop.run("--offline")
