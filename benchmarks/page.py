"""How smoothly the inspector plays back 1,000 busy agents, beside 10. It needs `chromium` on the PATH."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from benchmarks import busy
from benchmarks.harness import at_most, check, steps

GAPS = """(count) => new Promise((done) => {
    const times = [];
    const gaps = () => times.slice(1).map((time, index) => time - times[index]);
    const note = (now) => (times.push(now) > count ? done(gaps()) : requestAnimationFrame(note));
    requestAnimationFrame(note);
})"""


def played(browser, path, count, seconds):
    """The 99th percentile of the milliseconds between two pictures, while it plays in real time."""
    with steps(busy.town(count, record=path)[0], round((seconds + 2) / busy.DT), busy.DT):
        pass
    argv = [sys.executable, "-m", "pineal", "inspect", path, "--no-browser"]
    with subprocess.Popen(argv, stderr=subprocess.PIPE, text=True) as server:
        try:
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(server.stderr.readline().split()[-1])
            page.wait_for_selector("#summary")
            page.get_by_role("button", name="Play").click()
            gaps = sorted(page.evaluate(GAPS, 60 * seconds))
            check(float(page.inner_text("#clock b").split()[0]) > 0.5 * seconds, "playback kept up")
            page.close()
        finally:
            server.terminate()
    return gaps[len(gaps) * 99 // 100]


def run(quick):
    check(shutil.which("chromium"), "there is a chromium on the PATH")
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=["--disable-background-networking"]
        )
        counts, seconds = ((100, 10), 2) if quick else ((1_000, 10), 10)
        gaps = [played(browser, Path(folder) / str(count), count, seconds) for count in counts]
    yield at_most(1.5, "between pictures, p99", *gaps, against="10 agents")
