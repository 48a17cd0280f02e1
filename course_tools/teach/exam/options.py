"""The command's options. This module is loaded by every `course` command, so it stays light."""

import argparse
from collections.abc import Callable
from typing import Any


def add_options(add: Callable[..., argparse.Action]) -> None:
    add("name", nargs="?", metavar="NAME", help="midterm, final, quiz-7, or a name of your own")
    add("--lessons", metavar="LIST", help="such as 1-8 or 1-4,7,12")
    add("--questions", type=_from(1, 200), metavar="N", help="the length, in questions")
    add("--minutes", type=_from(2, 600), metavar="N", help="or in minutes")
    switch = argparse.BooleanOptionalAction
    add("--written", action=switch, help="include questions that you mark by rubric (default: yes)")
    add("--versions", type=_from(1, 8), metavar="N", help="to print (default: 2)")
    add("--variants", type=_from(1, 30), metavar="N", help="of each LMS question (default: 3)")
    add("--title", metavar="TEXT", help="the heading that students see")
    add("--paper", type=str.lower, choices=["letter", "a4"], help="(default: the class's last)")
    add("--describe-figures", action=switch, help="in the LMS, for screen readers (default: no)")
    many: dict[str, Any] = {"action": "extend", "nargs": "+", "default": []}
    add("--swap", metavar="N[=TEMPLATE]", help="put another question in this one's place", **many)
    add("--redraw", type=int, metavar="N", help="the same template, with new data", **many)
    add("--drop", type=int, metavar="N", help="take a question out", **many)
    add("--add", metavar="TEMPLATE", help="put a question at the end", **many)
    add("--replace", action="store_true", help="choose all the questions again; keeps the old exam")
    add("--preview", action="store_true", help="show what this command would make; change nothing")
    add("--list", action="store_true", help="list the templates")
    add("--show", metavar="TEMPLATE", help="write a PDF of three questions from a template")


def _from(least: int, most: int) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"give a number from {least} to {most}, not {text!r}")
        return int(text)

    return number
