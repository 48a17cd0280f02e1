"""What `course teach exam` does, and what it says."""

from argparse import Namespace
from collections import Counter
from dataclasses import fields, replace

from course_tools.teach.classroom import Classroom
from course_tools.teach.exam import answer_key, fonts
from course_tools.teach.exam.catalogue import OWN_FOLDER, Catalogue
from course_tools.teach.exam.drawing import Drawer, empty_slot
from course_tools.teach.exam.editing import Edits, edit
from course_tools.teach.exam.folder import ExamFolder, class_secret, write_preview
from course_tools.teach.exam.plan import Plan
from course_tools.teach.exam.selection import choose
from course_tools.teach.exam.settings import (
    CHOOSING,
    Settings,
    defaults,
    lessons_in_book,
    read_lessons,
    write_lessons,
)
from course_utils.display import count, listing
from course_utils.errors import CourseError

LONGEST_TITLE = 60


def exam(classroom: Classroom, options: Namespace) -> list[str]:
    catalogue = Catalogue(classroom.root)
    paper = options.paper or classroom.record.get("paper", Settings.paper)
    if options.list:
        return _list_templates(catalogue, options.lessons)
    if options.show:
        return _show_template(classroom, catalogue, options.show, paper)
    if options.name is None:
        raise CourseError("Give the exam a name, such as midterm, final or quiz-7, or use --list.")

    folder = ExamFolder(classroom.root, options.name)
    name, stored = folder.path.name, folder.read()
    settings = _settings(stored.settings if stored else defaults(name, paper), options)
    if stored and not (options.replace or options.preview):
        _check_nothing_is_lost(stored, settings)
    drawer = Drawer(catalogue, class_secret(classroom.root), name)
    notes: list[str] = []
    if stored and not _chooses_again(stored.settings, settings, options):
        plan = replace(stored, settings=settings)
    else:
        plan, notes = _new_plan(name, settings, drawer)
    plan = edit(plan, Edits(options.swap, options.redraw, options.drop, options.add), drawer)

    if options.preview:
        plan = _filled(plan, drawer, versions=1, variants=0)
        shown = [(f"Question {n}", slot, slot.printed[0]) for n, slot in enumerate(plan.slots, 1)]
        pdf = answer_key.preview_pdf(settings.title, shown, settings.paper)
        link = write_preview(classroom.root, name, pdf).as_uri()
        ending = f"Version A, with its solutions: {link}\nLeave out --preview to make this exam."
        return [*_contents(plan, stored), *notes, ending]

    plan = _filled(plan, drawer, settings.versions, settings.variants)
    if stored:
        edition = stored.edition if plan.keeps(stored) else folder.next_edition(stored)
        plan = replace(plan, edition=edition)
    written, archive = folder.write(plan, stored)
    if options.paper:
        classroom.save(paper=options.paper)
    if stored:
        changed = f"This is edition {plan.edition}: print it, or import it, again."
        same = f"This is still edition {plan.edition}: no question has changed."
        notes.append(same if plan.edition == stored.edition else changed)
    if archive:
        notes.append(f"The files that it had before, with their key, are in {archive}")
    return [*_contents(plan, stored), *notes, *_outcome(folder, settings, written)]


def _settings(base: Settings, options: Namespace) -> Settings:
    """An option that is left out stays as it was."""
    typed = {each.name: getattr(options, each.name) for each in fields(Settings)}
    given = {name: value for name, value in typed.items() if value is not None}
    if options.questions and options.minutes:
        raise CourseError("Give the length as --questions or as --minutes, not both.")
    if options.questions or options.minutes:
        given |= {"questions": options.questions, "minutes": options.minutes}
    settings = replace(base, **given)
    if not 0 < len(settings.title.strip()) <= LONGEST_TITLE or "\n" in settings.title:
        raise CourseError(f"Give a --title of one line, with 1 to {LONGEST_TITLE} characters.")
    fonts.check_printable(settings.title, fonts.BOLD)
    return settings


def _differences(old: Settings, new: Settings) -> list[str]:
    return [name for name in CHOOSING if getattr(old, name) != getattr(new, name)]


def _chooses_again(old: Settings, new: Settings, options: Namespace) -> bool:
    """With fewer versions, --replace only gives leave to drop the others."""
    fewer = new.versions < old.versions or new.variants < old.variants
    return bool(_differences(old, new)) or (options.replace and not fewer)


def _check_nothing_is_lost(stored: Plan, settings: Settings) -> None:
    old = stored.settings
    names = _differences(old, settings)
    names += [n for n in ("versions", "variants") if getattr(settings, n) < getattr(old, n)]
    if names:
        was = [
            f"--{'' if old.written else 'no-'}written" if name == "written" else f"--{name} {value}"
            for name in names
            if (value := getattr(old, name)) is not None
        ]
        raise CourseError(
            f"{stored.name} was made with {' '.join(was)}, and may have been printed, so it is "
            "unchanged. Add --replace to make a new edition and keep the old one aside, "
            "or give this exam another name."
        )


def _new_plan(name: str, settings: Settings, drawer: Drawer) -> tuple[Plan, list[str]]:
    lessons = read_lessons(settings.lessons, lessons_in_book())
    templates = choose(drawer, lessons, settings)
    unasked = set(lessons) - {each.lesson for each in templates}
    notes = [f"These lessons got no question: {write_lessons(unasked)}."] if unasked else []
    plan = Plan(name, settings, tuple(map(empty_slot, templates)))
    return _filled(plan, drawer, versions=1, variants=0), notes


def _filled(plan: Plan, drawer: Drawer, versions: int, variants: int) -> Plan:
    slots = list(plan.slots)
    for at, slot in enumerate(slots):
        slots[at] = drawer.fill(slot, versions, variants, others=slots[:at] + slots[at + 1 :])
    return replace(plan, slots=tuple(slots))


def _contents(plan: Plan, stored: Plan | None) -> list[str]:
    """A line for each question, with a star on those that the stored exam lacks."""
    known = [slot.printed[0] for slot in (stored or plan).slots]
    width = max(len(slot.template) for slot in plan.slots)
    lines = [f" No.  Lesson  Kind     {'Template':{width}}  Asks"]
    for number, slot in enumerate(plan.slots, 1):
        star = " " if slot.printed[0] in known else "*"
        row = f"{star}{number:3}  {slot.lesson:6}  {slot.kind:7}  {slot.template:{width}}"
        lines.append(f"{row}  {slot.summary}".rstrip())
    kinds = Counter(slot.kind for slot in plan.slots)
    mix = listing(f"{number} {kind}" for kind, number in sorted(kinds.items()))
    lessons = {slot.lesson for slot in plan.slots}
    lines.append(
        f"{plan.settings.title}: {plan.size} ({mix}), about {plan.minutes:g} minutes, "
        f"on lesson{'s' if len(lessons) > 1 else ''} {write_lessons(lessons)}."
    )
    for number, slot in enumerate(plan.slots, 1):
        drawn = [(each.scene, each.question, each.right) for each in slot.printed + slot.online]
        if any(drawn.count(each) > 1 for each in drawn):
            lines.append(f"Question {number} is the same in some of its versions and variants.")
    return lines


def _outcome(folder: ExamFolder, settings: Settings, written: list[str]) -> list[str]:
    if not written:
        return [f"Its files are in {folder.path}"]
    return [
        f"{count(settings.versions, 'version')} on {settings.paper.title()} paper. In an LMS, each "
        f"question has {count(settings.variants, 'variant')}, drawn apart from the printed ones.",
        f"Wrote {listing(written, 12)} in {folder.path}",
    ]


def _list_templates(catalogue: Catalogue, chosen: str | None) -> list[str]:
    titles = lessons_in_book()
    every = sorted({each.lesson for each in catalogue.templates})
    width = max(len(each.name) for each in catalogue.templates)
    lines = []
    for lesson in read_lessons(chosen, titles) if chosen else every:
        lines.append(f"Lesson {lesson}: {titles.get(lesson, '(not in the book)')}")
        for each in catalogue.of_lesson(lesson):
            yours = " (yours)" if each in catalogue.own else ""
            lines.append(f"  {each.name:{width}}  {each.summary}{yours}")
    return [*lines, f"--show TEMPLATE draws one. Your own go in {OWN_FOLDER}/ in the class folder."]


def _show_template(classroom: Classroom, catalogue: Catalogue, name: str, paper: str) -> list[str]:
    drawer = Drawer(catalogue, secret=b"", name="")  # so that no example is an exam's question
    slot = drawer.fill(empty_slot(catalogue.find(name)), versions=3, variants=0)
    shown = [(f"Example {n}", slot, question) for n, question in enumerate(slot.printed, 1)]
    pdf = answer_key.preview_pdf(name, shown, paper)
    link = write_preview(classroom.root, f"template.{name}", pdf).as_uri()
    return [f"Three questions from {name}, with their solutions: {link}"]
