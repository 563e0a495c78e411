"""The viewer, and a real browser to look at its pages."""

import contextlib
import http.client
import json
import shutil
from urllib.parse import urlsplit


class Viewer(contextlib.AbstractContextManager):
    def __init__(self, proctor, *arguments):
        self.process = proctor.start("view", *arguments, "--port", "0")
        self.url = self.process.stdout.readline().strip()
        assert self.url, self.process.stderr.read()

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def ask(self, path, method="GET", host=None):
        """Gives the status, the headers and the body. The path is sent as it is."""
        address = urlsplit(self.url).netloc
        with contextlib.closing(http.client.HTTPConnection(address)) as connection:
            connection.request(method, path, headers={"host": address if host is None else host})
            response = connection.getresponse()
            return response.status, response.headers, response.read()

    def json(self, path):
        status, _, body = self.ask(path)
        assert status == 200, body
        return json.loads(body)

    @property
    def first_run(self):
        return "/runs/" + self.json("/runs")["runs"][0]["id"]


@contextlib.contextmanager
def chromium():
    # Here, so that tests with no browser need no Playwright.
    from playwright.sync_api import expect, sync_playwright

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        program = shutil.which("chromium")
        assert program, "these tests need chromium on PATH"
        with playwright.chromium.launch(
            executable_path=program, args=["--disable-quic"]
        ) as browser:
            yield browser


@contextlib.contextmanager
def visit(browser, url, within=None, **options):
    """Fails if the page logs an error, or asks for an address that does not start with `within`."""
    within = within or url.split("#")[0]
    trouble = []

    def screen(route):
        if route.request.url.startswith(within):
            return route.continue_()
        trouble.append(f"it asked for {route.request.url}")
        return route.abort()

    with browser.new_context(**options) as context:
        context.route("**/*", screen)
        page = context.new_page()
        page.on("console", lambda it: it.type in ("error", "warning") and trouble.append(it.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.goto(url)
        yield page
    assert trouble == []
