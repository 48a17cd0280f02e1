"""`review_answers`: the last cell of a homework."""

import ast
import json
import textwrap
from dataclasses import dataclass

from course_utils.questions import answer_record, provenance
from course_utils.questions.answer_record import Record
from course_utils.questions.homework_check import NOT_ANSWERED, CheckFailed, as_data, verify

AGAIN = "restart the kernel, run all the cells, and save"


@dataclass
class _Checked:
    name: str
    at: int  # its cell's place in the history
    form: str
    call: ast.Call
    record: Record | None  # None if it met an error


def review_answers(*names: str) -> None:
    """List the answers that the checks have recorded, and any that are missing or out of date.

    `names` are the answers that the homework asks for, in order.

    >>> review_answers("slope")
    ✗ slope  Its check has not run since Python last started.
    <BLANKLINE>
    Recorded: 0 of 1, right or wrong. Written answers are not listed.
    When you have finished, restart the kernel, run all the cells, and save.
    """
    if answer_record.is_unattended():
        return
    cells = answer_record.history()
    checks = [each for each in _checks(cells) if each.name in names]
    latest = {each.name: each for each in checks}
    order = [names.index(each.name) for each in checks if each.record]
    reviews = sum("review_answers(" in cell for cell in cells)
    in_one_pass = order == sorted(order) and reviews <= 1
    states = {name: _state(latest.get(name), cells, in_one_pass) for name in names}
    width = max(map(len, names), default=0)
    lines = [f"{sign} {name:{width}}  {said}" for name, (sign, said) in states.items()]
    signs = [sign for sign, _ in states.values()]
    ready = len(signs) - signs.count("✗")
    lines += [
        "",
        f"Recorded: {ready} of {len(names)}, right or wrong. Written answers are not listed.",
    ]
    if not in_one_pass:
        lines.append(f"Cells have run twice or out of order. Before you hand in, {AGAIN}.")
    elif "!" in signs:
        lines.append(f"Look at each line marked !. If you change anything, {AGAIN}.")
    elif ready < len(names):
        lines.append(f"When you have finished, {AGAIN}.")
    else:
        lines.append(f"Save, and hand in. If you changed any cell on the way, first {AGAIN}.")
    answer_record.show("\n".join(lines))


def _checks(cells: list[str]) -> list[_Checked]:
    found = []
    for at, cell in enumerate(cells):
        calls = [each.check for each in provenance.statements(cell) or () if each.check]
        records = iter(answer_record.made.get(at, []))
        for call in calls:
            if any(each.arg == "equals" for each in call.keywords):
                continue  # a hidden test, in the instructor's copy, records nothing
            name, form = ast.unparse(call.args[0]), ast.literal_eval(call.args[1])
            found.append(_Checked(name, at, form, call, next(records, None)))
    return found


def _state(checked: _Checked | None, cells: list[str], in_one_pass: bool) -> tuple[str, str]:
    if checked is None:
        return "✗", "Its check has not run since Python last started."
    if not (record := checked.record):
        return "✗", "Its check met an error. Mend that, and run the check again."
    since = [each for cell in cells[checked.at + 1 :] for each in provenance.statements(cell) or ()]
    changed = set[str]().union(*(each.writes for each in since))
    if checked.name in changed and _differs(checked, record):
        then = "no answer" if record.problem else _in_brief(record.answer, checked.form)
        return "✗" if record.problem else "!", (
            f"Changed since its check, which recorded {then}. Only code above the check counts."
        )
    if record.problem:
        is_blank = record.problem.startswith(NOT_ANSWERED)
        return "✗", NOT_ANSWERED if is_blank else "It has the wrong form: see its check."
    origins = provenance.origins(cells[: checked.at + 1])
    if any(at in answer_record.stopped for at, _ in origins):
        return "!", "May be out of date: a cell that it comes from stopped at an error."
    if not in_one_pass:
        used = set[str]().union(*(each.reads | each.quotes for _, each in origins))
        if stale := sorted(used & changed - {"cu", checked.name}):
            return "!", f"May be out of date: it uses {stale[0]}, which has been set again since."
    return "✓", _in_brief(record.answer, checked.form)


def _differs(checked: _Checked, record: Record) -> bool:
    try:
        given = [each.value for each in checked.call.keywords if each.arg == "options"]
        options = ast.literal_eval(given[0]) if given else ()
        now = verify(answer_record.shell().user_ns.get(checked.name), checked.form, options=options)
    except (CheckFailed, ValueError):
        return not record.problem
    return answer_record.as_text(as_data(now)) != record.answer


def _in_brief(text: str, form: str) -> str:
    if not text:
        return "something too large to keep, which a person will mark"
    answer = json.loads(text)
    if form == "model":
        return f"a model of {answer['rows']:,.0f} rows"
    if form == "table":
        return f"a table with columns {textwrap.shorten(', '.join(answer['columns']), 50)}"
    items = answer if isinstance(answer, list) else [answer]
    if form.startswith("choice"):
        items = [item.upper() if len(item) == 1 else item for item in items]
    said = ", ".join(f"{item:.6g}" if isinstance(item, float) else str(item) for item in items)
    return textwrap.shorten(said, 70) or "none of the options"
