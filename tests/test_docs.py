import re
from pathlib import Path

import pytest
import typer

import war_client
from war_cli.main import app
from war_protocol.looks import COLOURS, SYMBOLS
from war_protocol.rules import OPTIONS

ROOT = Path(__file__).parents[1]
PAGES = {
    path: path.read_text(encoding="utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
}


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda path: path.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r'(?:\]\(|src=")([^)#"]*)#?([^)"]*)', PAGES[page]):
        path = (page.parent / target).resolve() if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", PAGES[path], re.M)
            assert anchor in [heading.lower().replace(" ", "-") for heading in headings]


def test_every_server_flag_is_listed_and_every_limit_with_its_default():
    lines = (PAGES[ROOT / "docs" / "hosting.md"] + PAGES[ROOT / "docs" / "limits.md"]).splitlines()
    for option in typer.main.get_command(app).commands["serve"].params:
        (row,) = (
            line
            for line in lines
            if line.startswith("|")
            and f"`{option.opts[0]}`" in line.split("|")[1] + (line.split("|")[3:] or [""])[0]
        )
        if option.opts[0].startswith("--max") or option.opts[0].endswith("timeout"):
            assert row.split("|")[2].strip().startswith(f"{option.default:,}")


def test_every_colour_and_symbol_is_listed():
    page = PAGES[ROOT / "docs" / "playing.md"]
    assert all(", ".join(names) in page for names in (COLOURS, SYMBOLS))


def test_every_room_option_and_public_name_is_listed():
    assert all(f"| `{option}` |" in PAGES[ROOT / "docs" / "rules.md"] for option in OPTIONS)
    assert all(f"`{name}" in PAGES[ROOT / "docs" / "library.md"] for name in war_client.__all__)
