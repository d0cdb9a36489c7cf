"""What is declared, built and installed."""

import ast
import asyncio
import re
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

from tests.support.browser import PHONE, chromium
from tests.support.processes import running
from tests.support.releases import ROOT, uv
from war_protocol import locales

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
REQUIRED = [*PROJECT["dependencies"], *PROJECT["optional-dependencies"]["postgres"]]
PACKAGES = [path for path in ROOT.glob("*/war_*") if (path / "__init__.py").exists()]
PAGE_SOURCE = re.compile(r"war_web/(?!bundle/|browser_check|styles/shared).*\.(js|ts|css)")


def imports_of(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


@pytest.mark.skipif(sys.platform == "win32", reason="It has no uvloop.")
def test_what_is_imported_is_what_is_declared_and_each_has_a_lower_bound():
    imported = {n for folder in PACKAGES for path in folder.rglob("*.py") for n in imports_of(path)}
    imported -= {*sys.stdlib_module_names, *(folder.name for folder in PACKAGES)}
    providers = packages_distributions()
    used = {providers[name][0].lower().replace("_", "-") for name in imported}
    assert used == {requirement.partition(">=")[0] for requirement in REQUIRED}


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    """A folder with the sdist, and the wheel that was made from it."""
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([uv(), "build", "--quiet", "--out-dir", folder], cwd=ROOT, check=True)
    return folder


def test_the_wheel_holds_what_runs_and_the_sdist_adds_only_sources_and_the_manual(built):
    sources = {
        path.relative_to(folder.parent).as_posix()
        for folder in PACKAGES
        for path in folder.rglob("*")
        if path.is_file() and "__pycache__" not in path.parts
    }
    with zipfile.ZipFile(*built.glob("*.whl")) as wheel:
        held = {name for name in wheel.namelist() if ".dist-info/" not in name}
    assert held == {name for name in sources if not PAGE_SOURCE.fullmatch(name)}
    with tarfile.open(*built.glob("*.tar.gz")) as sdist:
        paths = [Path(name).parts[1:] for name in sdist.getnames()]
    assert sources <= {"/".join(parts[1:]) for parts in paths}
    assert {parts[0] for parts in paths if len(parts) > 1} == {
        *(folder.parent.name for folder in PACKAGES),
        *("docs", "examples"),
    }


@pytest.fixture
def installed(built, tmp_path):
    """With only the default dependencies, at the versions that are locked."""
    pins, venv = tmp_path / "pins.txt", tmp_path / "venv"
    install = "pip", "install", "--no-compile-bytecode", "--python", venv, "--constraints", pins
    for arguments in (
        ("export", "--frozen", "--no-emit-project", "--no-hashes", "--output-file", pins),
        ("venv", "--python", sys.executable, venv),
        (*install, *built.glob("*.whl")),
    ):
        subprocess.run([uv(), "--quiet", *arguments], cwd=ROOT, check=True)
    return [venv / ("Scripts" if sys.platform == "win32" else "bin") / "war"]


async def test_installed_from_the_wheel_it_hosts_a_game_in_other_languages(installed, tmp_path):
    flags = "--lang", "de", "--name", "Ann", "--auto", "--start-at", 2, "--round-limit", 1
    async with (
        running("host", "--port", 0, *flags, program=installed, cwd=tmp_path) as host,
        chromium() as browser,
    ):
        page, troubles = await browser.new_page(**PHONE, locale="ja"), []
        page.on("pageerror", troubles.append)
        page.on("response", lambda answer: answer.status < 400 or troubles.append(answer.url))
        invite = (await host.read_until(r"Einladung: (\S+)"))[1]
        await page.goto(invite.replace("#", "?screen#"))
        await page.wait_for_selector(".shared")
        await page.goto(invite)
        assert await page.get_attribute("html", "lang") == "ja"
        await page.wait_for_selector(".languages option", state="attached")
        assert await page.locator(".languages option").count() == len({"en", *locales.files()})
        await page.get_by_role("textbox").fill("Bo")
        await page.keyboard.press("Enter")
        await page.wait_for_selector(".hand")
        ending = asyncio.create_task(host.finish())
        while not ending.done():
            await page.keyboard.press("Space")
            await asyncio.wait([ending], timeout=0.1)
    assert (await ending, troubles) == (0, [])
    assert "Runde 1" in host.output
