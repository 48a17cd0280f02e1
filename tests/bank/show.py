"""Print drawn questions, to read them: `python -m tests.bank.show LESSON_OR_NAME SEED ...`."""

import sys
import tempfile
from pathlib import Path

from course_tools.bank.item import Picture
from course_tools.bank.template import bank


def show(template, seed, folder):
    item = template.draw(seed)
    print(f"\n=== {template.name}, seed {seed}: {item.case}")
    for position, part in enumerate(item.scene):
        if isinstance(part, Picture):
            file = folder / f"{template.name}-{seed}-{position}.png"
            file.write_bytes(part.png(dpi=100))
            part = f"[{file}: {part.alt}]"
        print(part)
    print(item.question)
    for answer in item.answers:
        print(f"  {answer.misconception or 'RIGHT'}: {answer.value} | {answer.why}")
    for line in item.rubric:
        print(f"  1 point: {line}")


if __name__ == "__main__":
    wanted, *seeds = sys.argv[1:]
    folder = Path(tempfile.mkdtemp())
    for template in bank():
        if wanted in (template.name, str(template.lesson)):
            for seed in seeds or ["0"]:
                show(template, int(seed), folder)
