"""The desk in headless Chromium, with scripts switched off in its pages."""

import os
import shutil
from contextlib import closing

import pytest
from playwright.sync_api import expect, sync_playwright

from pbem.web.service import DeskService
from tests.harness import ERNA, FIRST, OTTO, UWE, typed
from tests.web.desk import PASSWORD, free_port

PATIENCE = 60_000  # milliseconds


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        required = os.environ.get("PBEM_REQUIRE_SERVERS") or os.environ.get("CI")
        (pytest.fail if required else pytest.skip)("Chromium is not on the PATH.")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium, args=["--disable-quic"])
        phone = {"width": 375, "height": 700}
        yield browser.new_page(viewport=phone, java_script_enabled=False, locale="en-GB")
        browser.close()


@pytest.mark.servers
def test_the_gm_logs_in_cuts_press_writes_an_editorial_and_approves(zine, page):
    zine.configure("web", port=(port := free_port()), password=PASSWORD)
    zine.reply(UWE, f"{typed(FIRST)}\n\nPRESS: The referee was bribed.")
    zine.reply(ERNA, f"PRESS: We train on potatoes. {'Hurra' * 40}")
    zine.pass_deadline()
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.set_default_timeout(PATIENCE)
    expect.set_options(timeout=PATIENCE)
    with closing(DeskService()) as desk:
        desk.follow(zine.zine)
        page.goto(f"http://127.0.0.1:{port}/")
        page.get_by_label("Password").fill(PASSWORD)
        page.keyboard.press("Enter")
        page.get_by_role("link", name="Read the draft").click()
        draft = page.frame_locator("iframe").locator("body")
        expect(draft).to_contain_text("bribed")
        assert page.evaluate("document.documentElement.scrollWidth") == 375

        # By keyboard: just after scrolling, Chromium gives a click to where the draft's frame was.
        page.get_by_role("button", name="Cut it (Uwe)").press("Enter")
        expect(page.get_by_role("status")).to_contain_text("is cut")
        page.get_by_role("textbox", name="Editorial").fill("What a night!\nSchöne Grüße")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(draft).to_contain_text("What a night!")
        zine.tick()
        assert not [mail for mail in zine.mails(OTTO) if "Issue 1" in mail.subject]

        page.get_by_role("button", name="Approve and send").press("Enter")
        expect(page.get_by_role("status")).to_contain_text("Issue 1 is approved")
    zine.tick()
    issue = zine.last(OTTO, "Issue 1")
    assert "Schöne Grüße" in issue and "potatoes" in issue and "bribed" not in issue
    assert not [text for text in complaints if "Content Security Policy" in text]
