"""Moodle XML: a category for each question, which holds its variants."""

from xml.etree.ElementTree import Element

from course_tools.bank.item import Answer
from course_tools.teach.exam import lms_text
from course_tools.teach.exam.lms_text import decimal, node, paragraph
from course_tools.teach.exam.plan import Plan
from course_tools.teach.exam.question import Question

TYPES = {"choice": "multichoice", "number": "numerical", "written": "essay"}


def moodle_xml(plan: Plan) -> bytes:
    # Moodle adds to a category that exists, so two editions must not share one.
    exam = f"$course$/top/{plan.name}, edition {plan.edition}"
    quiz = node("quiz")
    for number, slot in enumerate(plan.slots, 1):
        label = lms_text.label(plan, number)
        category = f"{exam}/{label} (mark {slot.points})"
        quiz.append(node("question", node("category", node("text", category)), type="category"))
        for variant, question in enumerate(slot.online, 1):
            quiz.append(_question(question, plan, f"{label}, variant {variant}"))
    return lms_text.xml_file(quiz)


def _html(tag: str, html: str, *more: Element, **attributes: str) -> Element:
    return node(tag, node("text", html), *more, format="html", **attributes)


def _question(question: Question, plan: Plan, name: str) -> Element:
    files = [
        node("file", image.encoded, name=lms_text.image_name(image), path="/", encoding="base64")
        for image in question.images
    ]
    return node(
        "question",
        node("name", node("text", name)),
        _html("questiontext", lms_text.question_html(question, plan, "@@PLUGINFILE@@"), *files),
        _html("generalfeedback", lms_text.solution_html(question)),
        node("defaultgrade", str(question.points)),
        *_marking(question),
        type=TYPES[question.kind],
    )


def _marking(question: Question) -> list[Element]:
    if question.kind == "written":
        return [
            node("responseformat", "editor"),
            node("responsefieldlines", "10"),
            _html("graderinfo", lms_text.solution_html(question)),
        ]
    answers = [_answer(question, answer) for answer in question.answers]
    if question.kind == "number":
        return answers
    shuffle = str(not question.is_ordered).lower()
    layout = {"single": "true", "shuffleanswers": shuffle, "answernumbering": "none"}
    return [*(node(tag, text) for tag, text in layout.items()), *answers]


def _answer(question: Question, answer: Answer) -> Element:
    """The right one needs no feedback of its own: its working is the general feedback."""
    fraction = "0" if answer.misconception else "100"
    feedback = _html("feedback", paragraph(answer.why) if answer.misconception else "")
    if question.kind == "choice":
        return _html("answer", lms_text.text_html(answer.value), feedback, fraction=fraction)
    tolerance = node("tolerance", decimal(question.tolerance))
    return node(
        "answer", node("text", decimal(answer.value)), feedback, tolerance, fraction=fraction
    )
