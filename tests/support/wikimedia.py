"""A stand-in for Wikipedia and its picture server, on loopback, with a sample article and poster for each film."""

import io
import ssl
import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import quote, unquote

import trustme
from PIL import Image

from bot.catalog import guide
from tests.support.outside import Handler, serving

PICTURE_HOST = "upload.wikimedia.org"
POSTER_SIZE = (120, 178)


def plain_poster(_title):
    return Image.new("RGB", POSTER_SIZE, "teal")


class Wikimedia(Handler):
    def do_CONNECT(self):
        """Play the proxy for the posters' https addresses, and answer in the picture server's place."""
        self.send_response(200)
        self.end_headers()
        with self.server.tls.wrap_socket(self.connection, server_side=True) as tunnel:
            type(self)(tunnel, self.client_address, self.server)

    def answer(self, path, query):
        if path.endswith(".png"):
            self.server.may_send_posters.wait()
            picture = io.BytesIO()
            self.server.draw(unquote(Path(path).stem)).save(picture, "PNG")
            return 200, picture.getvalue()
        self.server.may_send_articles.wait()
        films = self.server.films_by_article
        titles = query.get("titles", "").split("|")
        return 200, {"query": {"pages": [_page(title, films[title]) for title in titles if title in films]}}


def _page(title, film):
    return {
        "title": title,
        "description": f"{film.year} film",
        "extract": f"{film.title} is a {film.year} film, written and directed by {' and '.join(film.directors)} "
        + "and starring a sample cast of three or four well-known actors. "
        + "This sample sentence makes its summary as long as a real one. " * 7,
        "thumbnail": {"source": f"https://{PICTURE_HOST}/{quote(title, safe='')}.png"},
    }


@contextmanager
def serving_wikimedia(draw=plain_poster):
    """Serve it. Its `environment` points a process at it, and clearing an event holds those answers back."""
    authority = trustme.CA()
    with serving(Wikimedia) as server, tempfile.TemporaryDirectory() as folder:
        server.draw = draw
        server.films_by_article = {f"{film.title} ({film.year} film)": film for film in guide.films()}
        server.may_send_articles, server.may_send_posters = threading.Event(), threading.Event()
        server.may_send_articles.set()
        server.may_send_posters.set()
        server.tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(PICTURE_HOST).configure_cert(server.tls)
        authority.cert_pem.write_to_path(f"{folder}/authority.pem")
        server.environment = {
            "WIKIPEDIA_URL": server.url,
            "WIKIDATA_URL": server.url,
            "WIKIDATA_CONTACT": "tests@example.org",
            "https_proxy": server.url,
            "SSL_CERT_FILE": f"{folder}/authority.pem",
        }
        try:
            yield server
        finally:
            server.may_send_articles.set()
            server.may_send_posters.set()
