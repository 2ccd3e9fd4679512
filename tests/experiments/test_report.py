import subprocess
import sys

import pytest
from docs.running import runs
from wiring import chromium

import pineal
from pineal.games.firefighters import Firefighters

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def result():
    return pineal.batch(Firefighters, 2, {"talk": [True, False], "disobeys": "cal"}, seconds=90)


def test_it_tells_what_became_of_the_story(result):
    told, _, silent, _ = result.runs
    assert (told.storyline, told.missed) == (["alarm", "assess", "rescue + extinguish", "debrief"], [])
    assert sum(told.broken.values()) == told.measures["norms_broken"] > 0
    assert (silent.storyline, silent.missed[:1]) == (["alarm", "assess"], ["equipped"])
    assert told.command == "pineal run firefighters --seed 1 --set talk=true --set disobeys=cal --seconds 90"


def test_the_page_draws_it_and_asks_for_nothing_else(result, tmp_path):
    result.write(path := tmp_path / "report.html")
    with chromium() as browser:
        page, asked, said = browser.new_page(viewport={"width": 420, "height": 800}), [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda line: said.append(line.text))
        page.goto(path.as_uri())

        def cells(heading, row):
            table = page.locator(f"h2:text-is('{heading}') + .wide")
            return table.locator("tr", has_text=row).first.locator("td").all_inner_texts()

        assert cells("Storylines", "debrief")[1] == "none"
        assert cells("Landmarks missed", "equipped") == ["none", "2 of 2"]
        norm = next(iter(result.runs[0].broken))
        assert cells("Norms broken", norm)[0] == f"{sum(norm in run.broken for run in result.runs[:2])} of 2"
        silent = page.locator(".stack").nth(1)
        assert silent.locator(".success").count() == 0
        assert sum(each.bounding_box()["width"] for each in silent.locator("span").all()) > 200
        bars = page.locator("figure", has_text="victims saved").locator("rect title").all_text_contents()
        assert sum(int(each.split()[0]) for each in bars) == 4
        assert page.evaluate("document.documentElement.scrollWidth") == 420
    assert (asked, said) == ([path.as_uri()], [])


@runs("experiments")
def test_the_manual_s_program_runs(doc, tmp_path):
    run = subprocess.run([sys.executable, "-c", doc.text()], cwd=tmp_path, capture_output=True, text=True, check=True)
    assert "{'loss': 0.3, 'disobeys': 'bob'} 0.0" in run.stdout
    assert "All have disobeys=bob." in (tmp_path / "report.html").read_text(encoding="utf-8")
