"""Headless Firefox, driven by Marionette, its own protocol, over a port on the loopback interface.

A phone's width, dark mode and print are set from the browser's own window, as its developer tools
do it.
"""

import json
import shutil
import socket
import subprocess
import time
from contextlib import contextmanager

import pytest
from browser import DESKTOP, HEIGHT, Tab

FLAGS = ["--headless", "--offline", "--no-remote", "--marionette", "--remote-allow-system-access"]
PREFERENCES = {
    # Firefox then takes a free port, and writes its number into the profile.
    "marionette.port": 0,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    # As on a phone, a scroll bar takes no room.
    "ui.useOverlayScrollbars": 1,
}
VIEW = """
    const [width, height, scheme, media] = arguments;
    const browser = gBrowser.selectedBrowser;
    browser.style.minWidth = browser.style.maxWidth = width + "px";
    browser.style.minHeight = browser.style.maxHeight = height + "px";
    browser.browsingContext.prefersColorSchemeOverride = scheme;
    browser.browsingContext.mediumOverride = media;
"""
#: The page lives in another process, and learns of the view a little later. Print is always light.
AWAIT_VIEW = """
    const query = `${media} and (width: ${width}px) and (prefers-color-scheme: ${scheme})`;
    while (!matchMedia(query).matches) await new Promise(requestAnimationFrame);
"""


class FirefoxTab(Tab):
    def __init__(self, stream):
        self.stream = stream
        self.receive()
        self.call("WebDriver:NewSession")
        self.call("WebDriver:SetWindowRect", width=DESKTOP + 100, height=HEIGHT + 200)

    def receive(self):
        length = b""
        while (digit := self.stream.read(1)) != b":":
            assert digit, "the browser has ended"
            length += digit
        return json.loads(self.stream.read(int(length)))

    def call(self, command, **parameters):
        request = json.dumps([0, 1, command, parameters]).encode()
        self.stream.write(b"%d:%b" % (len(request), request))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert error is None, error
        return result

    def view(self, width=DESKTOP, scheme="light", media="screen"):
        self.call("Marionette:SetContext", value="chrome")
        self.call("WebDriver:ExecuteScript", script=VIEW, args=[width, HEIGHT, scheme, media])
        self.call("Marionette:SetContext", value="content")
        self.run(
            AWAIT_VIEW, width=width, scheme="light" if media == "print" else scheme, media=media
        )

    def open(self, path, **view):
        self.call("WebDriver:Navigate", url=path.as_uri())
        self.view(**view)

    def evaluate(self, script):
        return self.call("WebDriver:ExecuteScript", script=f"return {script}", args=[])["value"]


def port_of(process, profile):
    file, deadline = profile / "MarionetteActivePort", time.monotonic() + 120
    while not (file.exists() and file.read_text()):
        assert process.poll() is None and time.monotonic() < deadline, "Firefox has not started"
        time.sleep(0.05)
    return int(file.read_text())


@contextmanager
def firefox_tab(profile):
    firefox = shutil.which("firefox-esr") or shutil.which("firefox")
    if not firefox:
        pytest.skip("no firefox on PATH")
    lines = [f'user_pref("{name}", {json.dumps(value)});' for name, value in PREFERENCES.items()]
    (profile / "user.js").write_text("\n".join(lines))
    command = [firefox, *FLAGS, "--profile", profile]
    with subprocess.Popen(command, env={"HOME": profile}) as process:
        try:
            address = "127.0.0.1", port_of(process, profile)
            with socket.create_connection(address, 120) as link, link.makefile("rwb") as stream:
                yield FirefoxTab(stream)
        finally:
            process.terminate()
