"""Markdown for the pages that are made from the lessons, the catalogue and the docstrings."""

import hashlib
import inspect
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from nbformat import NotebookNode

import course_utils as cu
from course_tools.book import conventions, execution
from course_tools.book.contents import read_contents
from course_utils import paths
from course_utils.display import listing
from course_utils.errors import CourseError

USES = {
    "lessons": "Data for the lessons",
    "homework": "Data for the homework",
    "download": "Data to download",
}
# The helpers by job, each with an example. Each example may use the names made above it.
JOBS = {
    "Get data and look at it": {
        "setup": "cu.setup()",
        "load": 'evals = cu.load("evals")',
        "datasets": 'cu.datasets("evals")',
        "read_data": 'survey = cu.read_data("survey.csv")',
        "skim": "cu.skim(evals)",
        "get_correlation": 'cu.get_correlation(evals, "score ~ age")',
    },
    "Read a fitted model": {
        "get_regression_table": "cu.get_regression_table(model, conf_level=0.99)",
        "get_regression_points": "cu.get_regression_points(model)",
        "get_regression_summaries": "cu.get_regression_summaries(model)",
        "equation": 'cu.equation(model, by="gender")',
        "group_lines": "cu.group_lines(model)",
        "interpret": "cu.interpret(model)",
    },
    "Compare terms and models": {
        "compare_models": 'cu.compare_models(smf.ols("score ~ age", evals).fit(), model)',
        "standardized_table": "cu.standardized_table(model)",
        "anova_table": "cu.anova_table(model)",
        "vif_table": "cu.vif_table(model)",
        "save_table": 'cu.save_table(cu.compare_models(model), "table.docx")',
    },
    "Draw": {
        "plot_model": 'cu.plot_model(model, col="gender")',
        "plot_partial": 'cu.plot_partial(model, "age")',
        "plot_coefficients": "cu.plot_coefficients(model)",
        "plot_diagnostics": 'cu.plot_diagnostics(model, "residuals")',
        "plot_dag": 'cu.plot_dag("looks -> score", "looks <- age -> score")',
    },
    "Run an R formula as typed": {"lm": 'cu.lm("score ~ log(age) + factor(rank)", evals)'},
    "Set questions": {"ask": "", "check": 'cu.check(0.31, "number")', "review_answers": ""},
}


@dataclass(frozen=True)
class Lesson:
    """What the generated pages need to know of one lesson."""

    file: str
    number: str  # empty for the appendix
    terms: dict[str, str]
    data: list[str]
    calls: list[str]  # such as "lm" and "explore.plane"


def lessons() -> list[Lesson]:
    """The lessons that the book lists, and its appendix, in its order."""
    files = [paths.BOOK_CONFIG, *sorted(paths.NOTEBOOKS.glob("*.ipynb"))]
    return _read_lessons(tuple((file, hash(file.read_bytes())) for file in files))


@lru_cache(maxsize=1)
def _read_lessons(_versions: object) -> list[Lesson]:
    """A build asks once for each generated page, and parsing every notebook is slow."""
    return [
        _lesson(chapter.notebook, chapter.number)
        for chapter in read_contents(paths.BOOK_CONFIG).chapters
        if chapter.is_lesson
    ]


def fingerprint(notebook: NotebookNode) -> str:
    """What a generated page depends on besides the helpers and the data. Empty for other pages."""
    if not any(map(_is_generated, notebook.cells)):
        return ""
    return hashlib.sha256(Path(__file__).read_bytes() + repr(lessons()).encode()).hexdigest()[:16]


def fill_in(notebook: NotebookNode) -> None:
    """Rewrite each Markdown cell whose `generated` metadata names one of the pages below."""
    pages = {page.__name__: page for page in (glossary, data_catalogue, data_credits, reference)}
    for cell in filter(_is_generated, notebook.cells):
        if cell.metadata.generated not in pages:
            raise CourseError(f"A cell's `generated` must be {listing(pages, last='or')}.")
        cell.source = _page(pages[cell.metadata.generated](), "<!-- numbers: unchecked -->")
    conventions.normalise(notebook)


def _is_generated(cell: NotebookNode) -> bool:
    return cell.cell_type == "markdown" and "generated" in cell.metadata


def glossary() -> str:
    """Every lesson's new terms. A term that comes twice keeps its first definition."""
    found = defaultdict(list)
    for lesson in lessons():
        for term in lesson.terms:
            found[_spelling(term)].append((term, lesson))
    blocks, letters = [], []
    for letter, spellings in groupby(sorted(found), key=lambda spelling: spelling[0].upper()):
        letters.append(f"[{letter}](#{letter})")
        blocks.append(f"## {letter}")
        for spelling in spellings:
            term, first = found[spelling][0]
            where = _links([lesson for _, lesson in found[spelling]])
            blocks.append(f"**{term}**: {first.terms[term]} ({where})")
    return _page(" · ".join(letters), *blocks)


def data_catalogue() -> str:
    """Each data set's source, cautions and columns, after an index of its group."""
    from course_utils.data.catalogue import entries

    taught, blocks = lessons(), []
    for use, heading in USES.items():
        group = {name: entry for name, entry in sorted(entries().items()) if entry["use"] == use}
        index = [(f"[`{name}`](#{name})", _text(entry["title"])) for name, entry in group.items()]
        blocks += [f"## {heading}", _table(("Name", "What it holds"), index)]
        for name, entry in group.items():
            blocks.append(_data_set(name, entry, [each for each in taught if name in each.data]))
    return _page(*blocks)


def data_credits() -> str:
    """Who made each data set, and its licence."""
    from course_utils.data.catalogue import entries

    return "\n".join(
        f"- [`{name}`](data-catalogue.ipynb#{name}): {_text(entry['citation'])}. "
        f"*Source:* {_text(entry['source'])}. *Licence:* {_text(entry['licence'])}."
        for name, entry in sorted(entries().items())
    )


def reference() -> str:
    """Every helper by job, then the explorers in the order that the lessons show them."""
    taught = lessons()
    placed = {name for job in JOBS.values() for name in job} | {"explore"}
    explorers = [f"explore.{name}" for name in dir(cu.explore)]
    shown = [name for lesson in taught for name in lesson.calls if name in explorers]
    jobs = JOBS | {
        "Other helpers": {name: "" for name in dir(cu) if name not in placed},
        "Explore with sliders": dict.fromkeys(shown + explorers, ""),
    }
    index, blocks = [], []
    for job, examples in jobs.items():
        if examples:
            links = (f"[`{name.removeprefix('explore.')}`](#cu.{name})" for name in examples)
            index.append(f"- **{job}:** {', '.join(links)}")
            blocks.append(f"## {job}")
        for name, example in examples.items():
            blocks.append(_helper(name, example, [each for each in taught if name in each.calls]))
    return _page("\n".join(index), *blocks)


def _lesson(path: Path, number: str) -> Lesson:
    notebook = execution.read(path)
    code = "\n".join(cell.source for cell in execution.code_cells(notebook))
    text = _page(*(conventions.prose(c) for c in notebook.cells if c.cell_type == "markdown"))
    section = re.search(r"^## New terms\s*$(.*?)(?=^#|\Z)", text, re.M | re.S)
    terms = {}
    for token in MarkdownIt().parse(section[1] if section else ""):
        if token.type == "inline" and token.level == 3:  # a paragraph in an item of a list
            entry = re.fullmatch(r"\*\*(.+?)\*\*: (.+)", " ".join(token.content.split()))
            if not entry:
                raise CourseError(
                    f'{path.name}: under "New terms", write "{token.content[:40]}" in the form '
                    "`- **term**: meaning`, so that the glossary can use it."
                )
            terms[entry[1]] = entry[2].replace(r"\$", conventions.SAFE_DOLLAR)
    data = sorted(set(re.findall(r"""cu\.load\(["'](\w+)""", code + text)))
    calls = list(dict.fromkeys(re.findall(r"\bcu\.((?:explore\.)?\w+)\(", code)))
    return Lesson(path.name, number, terms, data, calls)


def _spelling(term: str) -> str:
    """A term as a dictionary would file it.

    >>> _spelling("η² (eta squared)"), _spelling("Q-Q plot")
    ('eta2 eta squared', 'q q plot')
    """
    plain = unicodedata.normalize("NFKD", term).casefold()
    latin = re.sub("[α-ω]", lambda greek: unicodedata.name(greek[0]).split()[-1].lower(), plain)
    return " ".join(re.findall(r"\w+", latin))


def _data_set(name: str, entry: dict[str, Any], users: Sequence[Lesson]) -> str:
    used = f", used in {_links(users)}" if users else ""
    facts = {"Origin": "citation", "Source": "source", "Licence": "licence", "Our changes": "steps"}
    rows = []
    for column, about in entry["columns"].items():
        unit = f" ({about['unit']})" if "unit" in about else ""
        label, meaning = about["label"], about.get("meaning", "")
        if meaning.startswith(label):
            label, meaning = meaning, ""
        parts = [_text(label + unit), _text(meaning)]
        if "levels" in about:
            parts.append("Levels: " + ", ".join(f"`{level}`" for level in about["levels"]))
        rows.append((f"`{column}`", ". ".join(filter(None, parts))))
    return _page(
        f"### {name}",
        f"**{_text(entry['title'])}.** {entry['rows']:,} rows{used}.",
        f"> **Careful.** {_text(entry['caution'])}" if "caution" in entry else "",
        _table(("Column", "Meaning and unit"), rows),
        "\n".join(
            f"- *{fact}:* {_text(entry[field].removesuffix('.'))}." for fact, field in facts.items()
        ),
    )


def _helper(name: str, example: str, users: Sequence[Lesson]) -> str:
    function = getattr(cu.explore if "." in name else cu, name.rpartition(".")[2])
    # What follows the prose is written for doctest, and not for a beginner.
    summary, _, details = (inspect.getdoc(function) or "").partition(">>>")[0].partition("\n\n")
    details = re.sub(rf"(?<![\w.]){function.__name__}\(", f"cu.{name}(", details)
    signature = f"cu.{name}({_parameters(function)})"
    return _page(
        f"### cu.{name}",
        summary + (f" First used in {_links(users[:1])}." if users else ""),
        f"`{signature}`" if signature != example else "",
        re.sub(r'^("\w+"): ', r"- `\1`: ", details.rstrip(), flags=re.M),
        f"```python\n{example}\n```" if example else "",
    )


def _parameters(function: Callable[..., Any]) -> str:
    """A function's parameters and their defaults, without the annotations."""
    return ", ".join(
        str(parameter.replace(annotation=parameter.empty)).replace("'", '"')
        for parameter in inspect.signature(function).parameters.values()
    )


def _links(to: Sequence[Lesson]) -> str:
    numbered = [lesson for lesson in to if lesson.number]
    links = [f"[the appendix]({lesson.file})" for lesson in to if not lesson.number]
    if len(numbered) == 1:
        links.insert(0, f"[lesson {numbered[0].number}]({numbered[0].file})")
    elif numbered:
        each = ", ".join(f"[{lesson.number}]({lesson.file})" for lesson in numbered)
        links.insert(0, f"lessons {each}")
    return " and ".join(links)


def _table(headings: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [headings, [":--"] * len(headings), *rows]
    return "\n".join(
        "| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |" for line in lines
    )


def _text(plain: str) -> str:
    """Text that Markdown will show as it was typed."""
    return re.sub(r"[\\`*_<\[\]$]", r"\\\g<0>", plain).replace(r"\$", conventions.SAFE_DOLLAR)


def _page(*blocks: str) -> str:
    return "\n\n".join(filter(None, blocks))
