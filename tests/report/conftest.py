import shutil

import pytest
from playwright.sync_api import sync_playwright


@pytest.fixture(scope="module")
def browser(require):
    chromium = shutil.which("chromium")
    require(chromium, "install Chromium to test the report")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, tmp_path):
    """Open a result's report, alone in a folder. Any error or request fails the test."""
    pages, faults = [], []

    def open_report(result, language="auto", **options):
        report = tmp_path / str(len(pages)) / "report.html"
        report.parent.mkdir()
        result.write(tmp_path / "all", language=language).rename(report)
        pages.append(page := browser.new_page(offline=True, **options))
        page.set_default_timeout(20_000)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", faults.append)
        page.on("request", lambda request: request.url == report.as_uri() or faults.append(request))
        page.goto(report.as_uri())
        return page

    yield open_report
    for page in pages:
        page.close()
    assert faults == []
