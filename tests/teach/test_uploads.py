from datetime import UTC, datetime
from unittest import mock

import pytest

from course_tools.teach.attempts import Ledger
from course_tools.teach.classroom import Classroom
from course_tools.teach.collect import Upload, collect_uploads
from tests.teach.school import zipped


def take(school, day, work):
    classroom, time = Classroom(school.root), datetime(2027, 2, day, tzinfo=UTC)
    students = classroom.students()
    uploads = [
        Upload(school.file(f"{name}@{day}.zip", zipped(files)), students[name], time)
        for name, files in work.items()
    ]
    return collect_uploads(classroom, "hw1", uploads)


def test_each_goes_to_its_sender_and_one_that_fails_holds_up_nobody(school):
    work = {"alee": {"jnunez.ipynb": school.work("Ann's")}, "akim1": {"hw1.ipynb": "{"}}
    classroom = Classroom(school.root)
    gone = Upload(school.folder / "gone.zip", classroom.students()["akim2"], datetime.now(UTC))
    kept = [
        Upload(school.file(f"{name}.zip", zipped(files)), classroom.students()[name], gone.time)
        for name, files in work.items()
    ]
    said = "\n".join(collect_uploads(classroom, "hw1", [gone, *kept]))
    assert said.startswith("2 new attempts") and "gone.zip" in said
    assert said.count("Work is in from") == 1 and "(akim1) handed in a damaged notebook" in said
    assert "Ann's" in (school.root / "submitted/alee/hw1/hw1.ipynb").read_text(encoding="utf-8")


def test_the_record_is_written_no_more_often_for_more_students(school):
    everybody = ["alee", "jnunez", "akim1", "akim2"]
    saves = []
    for day, names in enumerate([everybody, everybody[:1], everybody], 1):
        work = {name: {"hw1.ipynb": school.work(f"Day {day}")} for name in names}
        with mock.patch.object(Ledger, "save", autospec=True, side_effect=Ledger.save) as save:
            take(school, day, work)
        saves.append(save.call_count)
    assert len(set(saves)) == 1
    assert school.in_hand() == dict.fromkeys(everybody, "Day 3")


def test_work_published_just_before_ctrl_c_is_not_taken_for_the_instructors_choice(school):
    def publish_and_stop(ledger, student, publish=Ledger.publish):
        publish(ledger, student)
        raise KeyboardInterrupt

    school.collect({"alee.ipynb": school.work("First")})
    with mock.patch.object(Ledger, "publish", publish_and_stop), pytest.raises(SystemExit):
        school.collect({"alee.ipynb": school.work("Second")})
    take(school, 1, {})
    ledger = Ledger(Classroom(school.root), "hw1")
    assert ledger.in_use("alee").number == 2
    assert [attempt.overruled for attempt in ledger.attempts] == [False, False]
