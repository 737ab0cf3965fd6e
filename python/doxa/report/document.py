"""The report, and its summary for a notebook."""

from doxa.report.contents import COUNTED, Contents
from doxa.report.notes import translate
from doxa.report.pages import bundle, read_wording, render
from doxa.report.payload import pack
from doxa.report.texts import readable


def render_report(contents: Contents, language: str) -> str:
    """The whole report, in "en", "zh" or "ko"."""
    context = _context(contents, language)
    notes = [translate(note, language) for note in contents.notes]
    data = pack(contents) | {"language": language, "wording": context["wording"], "notes": notes}
    script = bundle("scripts/main.js")
    return render("report.html", data=data, script=script, **context)


def render_notebook(contents: Contents) -> str:
    """The top themes as a fragment of HTML that needs no scripts."""
    return render("notebook.html", **_context(contents, contents.language))


def _context(contents: Contents, language: str) -> dict[str, object]:
    wording = read_wording(language)
    return {
        "title": contents.name or wording["heading"],
        "contents": contents,
        "counted": contents.reviews[contents.reviews["status"].isin(COUNTED)],
        "language": language,
        "readable": readable,
        "warnings": [translate(warning, language) for warning in contents.warnings],
        "wording": wording,
    }
