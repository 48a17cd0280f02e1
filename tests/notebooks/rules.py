"""What can be checked of a page without running it. Each rule yields what it finds wrong."""

import copy
import json
import re
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt

from course_tools.book import conventions, execution, outputs, slides
from tests.notebooks import claims

MYST = re.compile(
    r"^[ >]*(?:`{3,}|:{3,})\{[\w:-]+\}|(?<!`)\{[a-z][\w:-]*\}`[^`\s]|^\([\w-]+\)=$", re.M
)
NOISE = re.compile(
    r"(?<![\w.])/(?:home|Users|root|tmp|work|opt|usr|var)/\w|\b[A-Z]:\\+Users|site-packages"
    r"| at 0x[0-9a-f]{6}|np\.(?:float|int)\d\d\(|\d\.\d{13}"
)


def only_plain_markdown(path, notebook):
    for cell in _text_cells(notebook):
        text = conventions.prose(cell)
        if found := MYST.search(text):
            yield f"{_name(cell)} has MyST, which JupyterLab shows raw: {found[0]}"
        if re.search(r"<!--\s*numbers", text):
            yield f"{_name(cell)} has a numbers comment that is never closed"
        maths = [found["maths"] or "" for found in conventions.DOLLARS.finditer(text)]
        prices_as_maths = any(re.fullmatch(r"\$\d[^\\]*\s\$", each) for each in maths)
        if prices_as_maths or "$" in conventions.DOLLARS.sub("", text):
            yield rf"{_name(cell)} has a bare dollar sign: write \$"


def links_resolve(path, notebook):
    for cell in _text_cells(notebook):
        for token in MarkdownIt().enable("table").parse(cell.source):
            for child in token.children or ():
                address = urlsplit(child.attrs.get("href") or child.attrs.get("src") or "")
                if address.scheme or not (address.path or address.fragment):
                    continue
                target = path.parent / unquote(address.path) if address.path else path
                if not target.exists():
                    yield f"{_name(cell)} links to {address.path}, which does not exist"
                elif address.fragment and not _has_heading(target, unquote(address.fragment)):
                    yield f"{_name(cell)} links to #{address.fragment}, which is no heading"


def figures_have_alt_text(path, notebook):
    for cell in execution.code_cells(notebook):
        for output in cell.outputs:
            if "image/png" in output.get("data", ()) and not (
                cell.metadata.get("alt") or output.metadata.get("image/png", {}).get("alt")
            ):
                yield f"{_name(cell)} draws a figure with no alt text"


def outputs_are_clean(path, notebook):
    for cell in execution.code_cells(notebook):
        for output in cell.outputs:
            if output.get("name") == "stderr" and not _is_own_warning(output.text):
                yield f"{_name(cell)} prints a warning: {output.text[:200]}"
            data = output.get("data", {})
            if "Figure size" in data.get("text/plain", ""):
                yield f"{_name(cell)} has a figure that no test can compare: call cu.setup() first"
            shown = data.get("text/html") or data.get("text/plain", "")
            text = json.dumps([shown, output.get("text"), output.get("traceback")])
            if found := NOISE.search(text):
                yield f"{_name(cell)} shows a path, an address or an unrounded number: {found[0]}"


def is_tidy(path, notebook):
    tidied = copy.deepcopy(notebook)
    conventions.normalise(tidied)
    if [_without_id(cell) for cell in tidied.cells] != list(map(_without_id, notebook.cells)):
        yield "its folds, attempt cells or dollar signs need `course refresh`"
    for cell in notebook.cells:
        if conventions.is_self_check(cell) and not cell.source.startswith("# Self-check"):
            yield f"{_name(cell)} must start with `# Self-check`, the line that JupyterLab shows"
        if conventions.is_folded(cell) and not cell.source.startswith("#"):
            yield f"{_name(cell)} is folded, so it must start with a comment"


def has_the_skeleton(path, notebook):
    found = [heading for cell in notebook.cells for heading in conventions.headings(cell)]
    opening = f"# {int(path.name[:2])}. " if path.name[0].isdigit() else "# Appendix: "
    if not notebook.cells[0].source.startswith(opening):
        yield f"it must start with its title, `{opening}...`"
    for section in ("Take-aways", "New terms", "Exercises"):
        if (2, section) not in found:
            yield f"it has no `## {section}`"
    if claims.is_exempt(notebook):
        yield "a lesson's numbers cannot be left unchecked"


def is_long_enough(path, notebook):
    text = " ".join(conventions.prose(cell) for cell in _text_cells(notebook)).partition(
        "## Exercises"
    )[0]
    words = sum(any(map(str.isalnum, word)) for word in text.split())
    if words < 2000:
        yield f"it has {words} words before its exercises, and needs 2000"


def is_interactive(path, notebook):
    live = [cell for cell in execution.code_cells(notebook) if outputs.widget_views(cell.outputs)]
    if not path.name.startswith("00") and not any("explore." in cell.source for cell in live):
        yield "it shows no explorer"
    if (count := sum(map(conventions.is_self_check, live))) < 4:
        yield f"it shows {count} self-checks, and needs 4"


def exercises_have_solutions(path, notebook):
    cells = notebook.cells
    exercises = [
        (index, text)
        for index, cell in enumerate(cells)
        for level, text in conventions.headings(cell)
        if level == 3 and text.startswith("Exercise ")
    ]
    if len(exercises) < 6:
        yield f"it has {len(exercises)} exercises, and needs 6"
    solutions = conventions.solutions(cells)
    ends = [index for index, _ in exercises[1:]] + [len(cells)]
    for number, ((start, title), end) in enumerate(zip(exercises, ends, strict=False), 1):
        if not title.startswith(f"Exercise {number}. "):
            yield f"`{title}` should start `Exercise {number}. `"
        if not any(start < each.start < end and len(each) > 1 for each in solutions):
            yield f"`{title}` has no solution under a cell that holds only `#### Solution`"
    for solution in solutions:
        if solution.stop == len(cells):
            yield "a section must follow the last solution, or Run All opens it"
        elif not cells[solution.stop].source.lstrip().startswith("#"):
            yield f"{_name(cells[solution.stop])} ends a solution, so its heading must be first"


def points_open_sentences(path, notebook):
    for cell in notebook.cells:
        text = conventions.prose(cell) if cell.cell_type == "markdown" else ""
        starts = [text[found.end() :] for found in re.finditer(r"^|[.?!][*”’\")]*\s", text, re.M)]
        for point in cell.metadata.get("points", ()):
            if not any(slides.letters(each).startswith(slides.letters(point)) for each in starts):
                yield f"{_name(cell)} lists the point {point!r}, but no sentence opens with it"
            if not {"slide", "slide-more"} & {*cell.metadata.get("tags", ())}:
                yield f"{_name(cell)} lists points, so it needs a `slide` or `slide-more` tag"


FOR_EVERY_PAGE = (
    points_open_sentences,
    only_plain_markdown,
    links_resolve,
    figures_have_alt_text,
    outputs_are_clean,
    is_tidy,
)
FOR_LESSONS = (has_the_skeleton, is_long_enough, is_interactive, exercises_have_solutions)


def problems(path):
    notebook = execution.read(path)
    rules = FOR_EVERY_PAGE + (FOR_LESSONS if conventions.is_lesson(path) else ())
    return [problem for rule in rules for problem in rule(path, notebook)]


def _text_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "markdown"]


def _name(cell):
    return f'"{" ".join(cell.source.split())[:50]}..."'


def _without_id(cell):
    return {key: value for key, value in cell.items() if key != "id"}


def _is_own_warning(text):
    """The course's helpers warn on purpose, and a lesson may show them doing so."""
    return all(line.startswith("course_utils:1: CourseWarning: ") for line in text.splitlines())


def _anchor(text):
    return re.sub(r"[\W_]+", "", text).lower()


def _has_heading(path, fragment):
    return path.suffix != ".ipynb" or any(
        _anchor(text) == _anchor(fragment)
        for cell in execution.read(path).cells
        for _, text in conventions.headings(cell)
    )
