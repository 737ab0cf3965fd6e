"""``doxa demo``."""

from pathlib import Path

from doxa.cli.analyze import ReportLanguage, deliver

SAMPLE = Path(__file__).with_name("demo-reviews.csv")
MADE_UP = "This is a demo. A language model made up these reviews, and the products do not exist."


def demo(*, out: Path = Path("doxa-demo"), report_language: ReportLanguage = "auto") -> None:
    """Analyze a bundled sample of made-up reviews.

    Parameters
    ----------
    out
        The folder for report.html and the tables.
    """
    import doxa

    result = doxa.analyze(SAMPLE, progress=True)
    result.warnings.insert(0, MADE_UP)
    deliver(result, out, language=report_language)
