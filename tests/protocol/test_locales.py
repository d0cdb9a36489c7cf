import polib
import pytest

from tests.support import pseudo_language
from tools import catalogue
from war_protocol import locales

FILES = sorted(locales.FOLDER.glob("*.po"))


def test_war_has_its_languages():
    assert {file.stem for file in FILES} >= {"ar", "de", "es", "fr", "ja", "pt_BR", "zh_CN"}
    assert locales.load(locales.FOLDER / "ar.po").is_right_to_left


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_language_has_every_sentence_with_the_same_values(file):
    assert list(catalogue.problems(file)) == [], "Run `make generate`, and translate what it lists."


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_a_language_says_where_each_sentence_is_used(file):
    """The page is sent its sentences by that."""
    places = {(e.msgctxt, e.msgid): e.occurrences for e in polib.pofile(str(file))}
    used = {(e.msgctxt, e.msgid): e.occurrences for e in catalogue.template()}
    assert places == used, "Run `make generate`."


@pytest.mark.parametrize(
    ("english", "field", "wrong", "problem"),
    [
        ("{name} left.", "msgstr", "", "lacks"),
        ("{name} left.", "flags", ["fuzzy"], "lacks"),
        ("{name} left.", "msgstr", "{nom} est parti.", "has other values"),
        ("{count} card", "msgstr_plural", {0: "une carte", 1: ""}, "lacks"),
        ("{count} card", "msgstr_plural", {0: "une carte", 1: "des cartes"}, "has other values"),
    ],
)
def test_a_gap_or_a_changed_value_is_found(tmp_path, english, field, wrong, problem):
    file = pseudo_language.write(tmp_path)
    entries = polib.pofile(str(file))
    setattr(entries.find(english), field, wrong)
    entries.save()
    (found,) = catalogue.problems(file)
    assert problem in found


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setattr(locales, "FOLDER", tmp_path)
    return tmp_path


def test_a_translator_is_told_of_their_own_language_alone(folder, capsys):
    catalogue.blank("de").save(str(folder / "de.po"))
    assert catalogue.main(["pt-PT"]) == 1
    *listed, _total = capsys.readouterr().out.splitlines()
    assert {line.split()[0] for line in listed} == {"pt_PT.po"}
    assert len(polib.pofile(str(folder / "pt_PT.po"))) == len(catalogue.template())


@pytest.mark.parametrize(("tag", "said"), [("italian", "such as it"), ("de", "line 2")])
def test_a_wrong_tag_or_a_broken_file_gets_a_clear_line(folder, capsys, tag, said):
    broken = 'msgid "Menu"\nmsgstr "Das "Menü""\n'
    (folder / "de.po").write_text(broken, encoding="utf-8")
    assert catalogue.main([tag]) == 2
    assert said in capsys.readouterr().err
    assert [file.read_text(encoding="utf-8") for file in folder.iterdir()] == [broken]
