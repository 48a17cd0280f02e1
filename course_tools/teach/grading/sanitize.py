"""Students' Markdown and rich output, as HTML that runs nothing and fetches nothing."""

import re
import threading
from base64 import b64encode
from functools import lru_cache
from html import escape
from typing import Any

import nh3
from latex2mathml.converter import convert
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath, MathInlineParser

# Parsers can be made to crawl, so text past these sizes is shown as typed.
LONGEST_MARKDOWN, LONGEST_MATHS, MOST_TAGS = 20_000, 2000, 10_000

TAGS = """
    a b blockquote br caption code dd del div dl dt em h1 h2 h3 h4 h5 h6 hr i img li ol p pre s
    small span strong sub sup table tbody td tfoot th thead tr u ul
    math mfrac mi mn mo mover mroot mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr
    munder munderover
""".split()  # noqa: SIM905
ATTRIBUTES = {
    "*": {"colspan", "rowspan", "start", "display", "mathvariant", "stretchy", "accent"},
    "a": {"href"},
    "img": {"src", "alt"},
    "mspace": {"width"},
}
PICTURE = re.compile(r"data:image/(?:png|jpeg|gif|webp|svg\+xml);base64,[A-Za-z0-9+/=]+")


def text(value: object) -> str:
    """Text that can be saved: no half characters, and nothing that only pretends to be text."""
    if isinstance(value, list):  # as a notebook stores it, in lines
        value = "".join(line for line in value if isinstance(line, str))
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""


def _vet(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "src":
        return value if PICTURE.fullmatch(value) else None
    if attribute == "href":
        return value if value.startswith(("https://", "http://")) else None
    return value


def html(source: str) -> str:
    """One line, in one block: Markdown and MathJax, which Formgrader applies, leave it alone."""
    if source.count("<") > MOST_TAGS:
        source = as_typed(source)
    clean = nh3.clean(
        source,
        tags=set(TAGS),
        attributes=ATTRIBUTES,
        attribute_filter=_vet,
        url_schemes={"http", "https", "data"},
    )
    return f'<div class="tex2jax_ignore mathjax_ignore">{clean}</div>'.translate(
        {ord("\n"): "&#10;", ord("\r"): ""}
    )


def as_typed(source: str) -> str:
    cut = " [...]" if len(source) > 5 * LONGEST_MARKDOWN else ""
    return f"<pre>{escape(source[: 5 * LONGEST_MARKDOWN])}{cut}</pre>"


class _Parser(MathInlineParser):
    """Tells prices from maths, so that "from $10 to $5" stays as typed."""

    SPECIFICATION = MathInlineParser.SPECIFICATION | {
        "inline_math_tex": r"(?<![$\\])\$(?!\d[^$]*\s\$)"  # a price, with a later $ that opens
        r"(?P<math_inline_tex>(?:[^$\\]|\\[\s\S])+)\$(?!\d)"
    }


class _Renderer(IPythonRenderer):
    def inline_math(self, body: str, display: str = "inline") -> str:
        if len(body) <= LONGEST_MATHS and not re.search(r"\\(def|(re)?new|Declare)", body):
            try:
                return convert(body, display=display)
            except Exception:  # it has a class of its own for each kind of slip
                pass
        return f"<code>{escape(body)}</code>"

    def block_math(self, body: str) -> str:
        return self.inline_math(body, "block")

    def latex_environment(self, name: str, body: str) -> str:
        return self.block_math(rf"\begin{{{name}}}{body}\end{{{name}}}")

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return f'<img alt="{escape(text)}" src="{escape(url)}">'


@lru_cache(maxsize=32)
def _parser(thread: int) -> MarkdownWithMath:
    """Making one takes longer than using it."""
    renderer = _Renderer(escape=False, exclude_anchor_links=True)
    return MarkdownWithMath(renderer=renderer, inline=_Parser())


def _render(source: str) -> str:
    try:
        return _parser(threading.get_ident()).render(source)
    except RecursionError:
        return as_typed(source)


def markdown(source: str, pictures: dict[str, str] | None = None) -> str:
    """`pictures` maps an image's address in the text to the image, as a data: address."""
    is_small = not pictures and len(source) <= LONGEST_MARKDOWN
    return _remembered(source) if is_small else _with_pictures(source, dict(pictures or {}))


@lru_cache(maxsize=256)  # a class shares most of its text
def _remembered(source: str) -> str:
    return _with_pictures(source, {})


def _with_pictures(source: str, unused: dict[str, str]) -> str:

    def set_aside(pasted: re.Match[str]) -> str:
        unused[f"pasted-{pasted.start()}"] = pasted[0]
        return f"pasted-{pasted.start()}"

    source = PICTURE.sub(set_aside, source)
    page = _render(source) if len(source) <= LONGEST_MARKDOWN else as_typed(source)
    return html(re.sub(r'src="([^"]*)"', lambda at: f'src="{escape(unused.pop(at[1], ""))}"', page))


def bundle(data: dict[str, Any], most_text: int) -> dict[str, str]:
    """The best safe form of one output, alone."""
    for kind in ("image/png", "image/jpeg"):
        picture = "".join(text(data.get(kind)).split())
        if PICTURE.fullmatch(f"data:{kind};base64,{picture}"):
            return {kind: picture}
    if drawing := text(data.get("image/svg+xml")):  # as an image, an SVG's scripts don't run
        address = f"data:image/svg+xml;base64,{b64encode(drawing.encode()).decode()}"
        return {"text/html": html(f'<img alt="A figure" src="{address}">')}
    # Without its styles, scikit-learn's diagram of a model unfolds into pages of its manual.
    if (page := text(data.get("text/html"))) and "sk-top-container" not in page:
        return {"text/html": html(page)}
    if prose := text(data.get("text/markdown") or data.get("text/latex")):
        return {"text/html": markdown(prose)}
    plain = text(data.get("text/plain"))[:most_text]
    return {"text/plain": plain} if plain else {}
