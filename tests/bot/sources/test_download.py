import datetime
import hashlib
import shutil
import ssl
from dataclasses import replace

import pytest
import trustme
from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.core.errors import UserError
from bot.services.catalog import editions, training
from bot.sources.movielens import download
from testkit import editions as sample

ZIP = sample.zipped(sample.files())


class Host:
    """Serves the sample edition, with ranges. Each of `cuts` breaks one download off after that many bytes."""

    def __init__(self, folder, cuts=(), md5=hashlib.md5(ZIP).hexdigest()):  # noqa: B008
        self.path, self.cuts, self.md5, self.ranges = folder / "served.zip", list(cuts), md5, []
        self.path.write_bytes(ZIP)
        self.app = web.Application()
        self.app.router.add_get("/ml-sample.zip", self.zip)
        self.app.router.add_get("/ml-sample.zip.md5", self.checksum)

    async def zip(self, request):
        self.ranges.append(request.headers.get("Range"))
        if not self.cuts:
            return web.FileResponse(self.path)
        response = web.StreamResponse(headers={"Content-Length": str(len(ZIP))})
        await response.prepare(request)
        await response.write(ZIP[: self.cuts.pop(0)])
        response.force_close()
        request.transport.write_eof()
        return response

    async def checksum(self, request):
        return web.Response(text=f"{self.md5}  ml-sample.zip\n")


async def fetch(server, folder):
    return await download.download(str(server.make_url("")), "ml-sample", folder, lambda *_: None)


async def test_a_broken_download_resumes(tmp_path):
    host = Host(tmp_path, cuts=[3000])
    async with TestServer(host.app) as server:
        with pytest.raises(UserError, match="resumes"):
            await fetch(server, tmp_path)
        kept = (tmp_path / "ml-sample.part").stat().st_size
        assert (await fetch(server, tmp_path)).read_bytes() == ZIP
    assert host.ranges == [None, f"bytes={kept}-"]


async def test_a_wrong_checksum_is_refused_and_started_afresh(tmp_path):
    host = Host(tmp_path, md5="0" * 32)
    async with TestServer(host.app) as server:
        for _ in range(2):
            with pytest.raises(UserError, match="checksum is wrong"):
                await fetch(server, tmp_path)
    assert host.ranges == [None, None]


async def test_a_failed_fit_does_not_repeat_the_download(services, tmp_path, monkeypatch):
    def no_memory(*_):
        raise MemoryError

    host = Host(tmp_path)
    async with TestServer(host.app) as server:
        settings = replace(services.settings, movielens_url=str(server.make_url("")))
        with monkeypatch.context() as patch, pytest.raises(UserError, match=r"out of memory.*ml-latest-small"):
            patch.setattr(training, "fit", no_memory)
            with editions.shortages_explained():
                await editions.import_for_all(services.db, settings, "ml-sample", lambda *_: None)
        await editions.import_for_all(services.db, settings, "ml-sample", lambda *_: None)
    assert len(host.ranges) == 1 and not (settings.data / "download").exists()


async def test_too_little_disk_is_named_before_the_download(tmp_path, monkeypatch):
    usage = shutil.disk_usage(tmp_path)._replace(free=1000)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage)
    async with TestServer(Host(tmp_path).app) as server:
        with pytest.raises(UserError, match=r"disk space.*MOVIELENS=ml-latest-small"):
            await fetch(server, tmp_path)


@pytest.mark.parametrize(("trusted", "cause"), [(True, "has lapsed"), (False, "Install Certificates.command")])
async def test_certificate_trouble_is_named(tmp_path, monkeypatch, trusted, cause):
    authority = trustme.CA()
    lapsed = authority.issue_cert("127.0.0.1", not_after=datetime.datetime(2021, 1, 1, tzinfo=datetime.UTC))
    theirs, ours = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH), ssl.create_default_context()
    lapsed.configure_cert(theirs)
    if trusted:
        authority.configure_trust(ours)
    monkeypatch.setattr("aiohttp.connector._SSL_CONTEXT_VERIFIED", ours)
    server = TestServer(Host(tmp_path).app)
    await server.start_server(ssl=theirs)
    with pytest.raises(UserError, match=f"{cause}.*movienight import PATH"):
        await fetch(server, tmp_path)
    await server.close()
