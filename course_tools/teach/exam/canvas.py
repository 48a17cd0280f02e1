"""A QTI 1.2 package in Canvas's own dialect: a quiz with a group of variants for each question."""

import hashlib
import io
import zipfile
from decimal import Decimal
from xml.etree.ElementTree import Element

from course_tools.teach.exam import lms_text
from course_tools.teach.exam.lms_text import decimal, node, paragraph
from course_tools.teach.exam.plan import Plan, Slot
from course_tools.teach.exam.question import Question

TYPES = {
    "choice": "multiple_choice_question",
    "number": "numerical_question",
    "written": "essay_question",
}
IMAGES = "images"
RESPONSE = "response1"
FINEST = Decimal("0.0001")  # Canvas rounds what a student types to this


def qti_zip(plan: Plan) -> bytes:
    # Canvas overwrites a quiz that has the same identifier, even one that students have taken.
    quiz = "g" + hashlib.sha256(repr(plan).encode()).hexdigest()[:24]
    images = {
        f"{IMAGES}/{lms_text.image_name(image)}": image.png
        for slot in plan.slots
        for question in slot.online
        for image in question.images
    }
    assessment, settings = f"{quiz}/{quiz}.xml", f"{quiz}/assessment_meta.xml"
    documents = {
        "imsmanifest.xml": _manifest(quiz, assessment, settings, list(images)),
        assessment: _assessment(quiz, plan),
        settings: _settings(quiz, plan),
    }
    files = {name: lms_text.xml_file(root) for name, root in documents.items()} | images
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)  # with no date, so that the bytes repeat
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return package.getvalue()


def _manifest(quiz: str, assessment: str, settings: str, images: list[str]) -> Element:
    def resource(identifier: str, kind: str, file: str) -> Element:
        return node(
            "resource", node("file", href=file), identifier=identifier, type=kind, href=file
        )

    about = f"{quiz}_settings"
    resources = node(
        "resources",
        node(
            "resource",
            node("file", href=assessment),
            node("dependency", identifierref=about),
            identifier=quiz,
            type="imsqti_xmlv1p2",
        ),
        resource(about, "associatedcontent/imscc_xmlv1p1/learning-application-resource", settings),
        *(resource(f"{quiz}_f{at}", "webcontent", file) for at, file in enumerate(images)),
    )
    return node(
        "manifest",
        node("metadata", node("schema", "IMS Content"), node("schemaversion", "1.1.3")),
        node("organizations"),
        resources,
        identifier=f"{quiz}_manifest",
        xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1",
    )


def _settings(quiz: str, plan: Plan) -> Element:
    """Unpublished, and with the feedback hidden, so that the first to finish learns nothing."""
    # Canvas shuffles the options of every question or of none. Each variant has its own order.
    keeps_order = any(question.is_ordered for slot in plan.slots for question in slot.online)
    settings = {
        "title": plan.settings.title,
        "quiz_type": "assignment",
        "points_possible": str(plan.points),
        "allowed_attempts": "1",
        "shuffle_answers": str(not keeps_order).lower(),
        "hide_results": "always",
        "show_correct_answers": "false",
        "available": "false",
    }
    fields = [node(tag, text) for tag, text in settings.items()]
    return node("quiz", *fields, identifier=quiz, xmlns="http://canvas.instructure.com/xsd/cccv1p0")


def _assessment(quiz: str, plan: Plan) -> Element:
    groups = [
        _group(f"{quiz}_{number}", lms_text.label(plan, number), slot, plan)
        for number, slot in enumerate(plan.slots, 1)
    ]
    section = node("section", *groups, ident="root_section")
    return node(
        "questestinterop",
        node("assessment", section, ident=quiz, title=plan.settings.title),
        xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2",
    )


def _group(ident: str, title: str, slot: Slot, plan: Plan) -> Element:
    points = node("selection_extension", node("points_per_item", str(slot.points)))
    pick_one = node("selection_ordering", node("selection", node("selection_number", "1"), points))
    items = [
        _item(f"{ident}_{variant}", title, question, plan)
        for variant, question in enumerate(slot.online, 1)
    ]
    return node("section", pick_one, *items, ident=ident, title=title)


def _item(ident: str, title: str, question: Question, plan: Plan) -> Element:
    about = {"question_type": TYPES[question.kind], "points_possible": str(question.points)}
    fields = [
        node("qtimetadatafield", node("fieldlabel", name), node("fieldentry", value))
        for name, value in about.items()
    ]
    html = lms_text.question_html(question, plan, IMAGES)
    feedback = {"general_fb": lms_text.solution_html(question)}
    conditions = [_show_feedback(node("other"), "general_fb")]
    if question.kind == "choice":
        options = {str(1001 + at): answer for at, answer in enumerate(question.answers)}
        labels = [
            node("response_label", _material(lms_text.text_html(answer.value)), ident=option)
            for option, answer in options.items()
        ]
        response = _response("response_lid", node("render_choice", *labels))
        for option, answer in options.items():
            if answer.misconception:
                feedback[f"{option}_fb"] = paragraph(answer.why)
                conditions.append(_show_feedback(_compare("varequal", option), f"{option}_fb"))
        right = next(option for option, answer in options.items() if not answer.misconception)
        conditions.append(_give_marks(_compare("varequal", right)))
    elif question.kind == "number":
        # Canvas gives full marks to every number listed, so the wrong ones can't have feedback.
        response = _blank(fibtype="Decimal")
        scale = _scale(question)
        if scale > 1:
            html += paragraph(
                f"**This box keeps only four decimals, so multiply your answer by {scale:,} "
                "and type the result.**"
            )
        conditions.append(_give_marks(_within(question, scale)))
    else:
        response = _blank()
    score = node("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    return node(
        "item",
        node("itemmetadata", node("qtimetadata", *fields)),
        node("presentation", _material(f"<div>{html}</div>"), response),
        node("resprocessing", node("outcomes", score), *conditions),
        *(
            node("itemfeedback", node("flow_mat", _material(text)), ident=name)
            for name, text in feedback.items()
        ),
        ident=ident,
        title=title,
    )


def _scale(question: Question) -> int:
    """The power of 1,000 at which Canvas's rounding can't spoil a right answer."""
    exact = Decimal(str(question.right.value))
    tolerance = Decimal(str(question.tolerance))
    scale = 1
    while 0 < tolerance * scale < FINEST or (not tolerance and exact * scale % FINEST):
        scale *= 1000
    return scale


def _within(question: Question, scale: int) -> Element:
    exact = Decimal(str(question.right.value))
    answer, low, high = (decimal(each * scale) for each in (exact, *question.limits()))
    between = node("and", _compare("vargte", low), _compare("varlte", high))
    return node("or", _compare("varequal", answer), between)


def _material(html: str) -> Element:
    return node("material", node("mattext", html, texttype="text/html"))


def _response(tag: str, form: Element) -> Element:
    return node(tag, form, ident=RESPONSE, rcardinality="Single")


def _blank(**attributes: str) -> Element:
    box = node("render_fib", node("response_label", ident="answer1"), **attributes)
    return _response("response_str", box)


def _compare(test: str, value: str) -> Element:
    return node(test, value, respident=RESPONSE)


def _show_feedback(test: Element, name: str) -> Element:
    action = node("displayfeedback", feedbacktype="Response", linkrefid=name)
    return node("respcondition", node("conditionvar", test), action, **{"continue": "Yes"})


def _give_marks(test: Element) -> Element:
    action = node("setvar", "100", action="Set", varname="SCORE")
    return node("respcondition", node("conditionvar", test), action, **{"continue": "No"})
