"""Answers from wherever they were collected. All the students and files are simulated."""

import json
import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

import splitgain
from tests.by_hand import read_rows, sheet, versions, write_rows

ROSTER = [
    ["ID", "Name", "Email"],
    ["007123", "Ann Lee", "ann@example.org"],
    ["008", "José Müller", "jose@example.org"],
    ["9", "Bo Li", "bo@example.org"],
]
CONFIG = """
roster = "roster.csv"
formats = ["html"]
due = 2027-01-20T17:00:00
[[questions]]
splits = ["(5,0) (4,6)", "(6,1) (3,5)"]
"""


@pytest.fixture
def rows():
    """A row a student, of whom José averages without weights."""
    write_rows("roster.csv", ROSTER)
    Path("a.toml").write_text(CONFIG)
    splitgain.worksheet("a", config="a.toml", seed=1)
    return [
        {"student": version["student"], **sheet(version, habit)}
        for version, habit in zip(versions("a"), (None, "averages", None), strict=True)
    ]


CLEAN = {"007123": 6, "008": 4, "9": 6}


def graded(*files):
    results = splitgain.grade("a", files, force=True)
    scores = {paper.student: paper.score for paper in results.papers}
    return scores, [(item.student, item.step) for item in results.review]


def answers(row):
    return {step: text for step, text in row.items() if step != "student"}


def workbook(path, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(list(row))
    book.save(path)
    return path


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("delimiter", [",", ";", "\t"])
def test_a_sheet_as_people_save_it(rows, encoding, delimiter):
    header = [f" {title.upper().replace('.', ' ')} " for title in rows[0]][::-1]
    body = [[text.replace(".", ",") for text in row.values()][::-1] for row in rows]
    body[0][-1], body[1][-1], body[2][-1] = "7123", "müller, josé", "BO@example.org"
    table = [["Week 3"], [], header, body[0], [""] * 7, *body[1:]]
    assert graded(write_rows("s.csv", table, encoding, delimiter=delimiter)) == (CLEAN, [])


def test_the_blank_sheet_filled_in(rows):
    book = openpyxl.load_workbook("a/answers.xlsx")
    for cells, row in zip(list(book.active)[1:], rows[:2], strict=False):
        assert {cell.number_format for cell in cells} == {"@"}
        for cell, text in zip(cells[3:], answers(row).values(), strict=True):
            cell.value = text
    book.save("a/answers.xlsx")
    assert graded("a/answers.xlsx") == ({"007123": 6, "008": 4}, [("9", "absent")])
    assert [row["score"] for row in read_rows("a/graded/gradebook.csv")] == ["6", "4", ""]


def test_a_row_per_answer(rows):
    long = [[row["student"], step, text] for row in rows for step, text in answers(row).items()]
    assert graded(write_rows("s.csv", [["Student", "Step", "Answer"], *long[::-1]])) == (CLEAN, [])


def titles():
    return Path("a/form-questions.txt").read_text().splitlines()[1:]


def google(rows, stamps):
    header = ["Timestamp", "Username", "Total score"]
    header += [title + end for title in titles() for end in ("", " [Score]", " [Feedback]")]
    emails = {line[0]: line[2] for line in ROSTER}
    return [
        header,
        *(
            [stamp, emails[row["student"]], "0.00 / 0"]
            + [cell for text in answers(row).values() for cell in (text, "-- / 0", "")]
            for row, stamp in zip(rows, stamps, strict=True)
        ),
    ]


def test_google_forms_zipped(rows):
    write_rows("Form.csv", google(rows, ["2027/01/08 11:49:31 AM GMT+8"] * 3))
    with zipfile.ZipFile("Form.csv.zip", "w") as archive:
        archive.write("Form.csv")
    assert graded("Form.csv.zip") == (CLEAN, [])


@pytest.mark.parametrize(
    "lead",
    [
        ["ID", "Start time", "Completion time", "Email", "Name", "Total points", "Quiz feedback"],
        [
            "Kennung",
            "Startzeit",
            "Fertigstellungszeit",
            "Adresse",
            "Person",
            "Gesamtpunkte",
            "Quiz-Feedback",
        ],
    ],
)
def test_microsoft_forms_whose_id_numbers_the_response(rows, lead):
    header = lead + [
        start + title for title in titles() for start in ("", "Points - ", "Feedback - ")
    ]
    when = datetime(2027, 1, 8, 9, 30)
    body = [
        [number, when, when, "anonymous", person[1], None, None]
        + [cell for text in answers(row).values() for cell in (text, 0, None)]
        for number, row, person in zip((9, 8, 7123), rows, ROSTER[1:], strict=True)
    ]
    assert graded(workbook("f.xlsx", [header, *body])) == (CLEAN, [])


def attempts(rows, *stamps):
    """Ann's first row is right, and her second averages."""
    again = rows[1] | {"student": "007123"}
    return write_rows("s.csv", google([*rows, again], [stamps[0]] * 3 + [stamps[1]]))


@pytest.mark.parametrize(
    ("stamps", "score", "review"),
    [
        (("2027/01/08 1:00:00 PM GMT+8", "2027/01/08 11:00:00 AM GMT+8"), 6, False),
        (("2027/01/08 1:00:00 PM GMT+8", "2027/01/08 11:00:00 AM GMT-5"), 4, False),
        (("14/01/2027 09:00:00", "09/01/2027 10:00:00"), 6, False),
        (("1/9/2027 9:00:00", "1/14/2027 10:00:00"), 4, False),
        (("2027-01-20 16:59:00", "2027-01-20 17:01:00"), 6, True),
        (("", ""), 4, True),
    ],
)
def test_the_latest_timely_attempt_counts(rows, stamps, score, review):
    assert graded(attempts(rows, *stamps)) == (
        CLEAN | {"007123": score},
        [("007123", "attempt")] * review,
    )
    (note,) = json.loads(Path("a/graded/results.json").read_bytes())["notes"]
    assert "was not counted" in note["reason"]


def test_the_first_attempt_can_count_or_the_instructor_can_pick(rows):
    path = attempts(rows, "2027-01-10 10:00", "2027-01-11 10:00")
    splitgain.worksheet("a", config="a.toml", seed=1, attempt="first", force=True)
    assert graded(path) == (CLEAN, [])
    write_rows(
        "a/overrides.csv", [{"student": "007123", "step": "attempt", "read_as": "s.csv, row 5"}]
    )
    assert graded(path) == (CLEAN | {"007123": 4}, [])


def test_an_lms_zip_with_bad_files_in_it(rows):
    def saved(index):
        version = versions("a")[index]
        fields = {"version": version["id"], "student": version["student"]}
        return json.dumps({"splitgain": 1, **fields, "answers": answers(rows[index])})

    with zipfile.ZipFile("z.zip", "w") as archive:
        archive.writestr("Ann Lee_51_assignsubmission_file_/answers.json", saved(0))
        archive.writestr("mullerjose_902_77_answers.json", saved(1))
        archive.writestr("Bo Li_53_assignsubmission_file_/copy.json", saved(0))
        archive.writestr("../../broken.pdf", "%PDF")
        archive.writestr("__MACOSX/._answers.json", "")
    scores, review = graded("z.zip")
    assert scores == {"007123": 6, "008": 4}
    assert [step for _, step in review] == ["file z.zip/../../broken.pdf", "student", "absent"]


def test_nothing_is_dropped_in_silence(rows):
    table = [row | {"version": "", "Comments": "hi"} for row in rows]
    table[0]["student"], table[1]["version"] = "Anne Lee", "V99"
    for row in table:
        row["Q1.bset"] = row.pop("Q1.best")
    scores, review = graded(write_rows("s.csv", table))
    assert scores == {"008": 3, "9": 5}
    assert set(review) == {
        *(("", f"column {title}") for title in ("Comments", "Q1.bset", "Q1.best")),
        *[("Anne Lee", "student"), ("007123", "absent"), ("008", "version")],
    }
    assert "Is it 007123?" in Path("a/graded/review.csv").read_text()


def test_an_unquoted_decimal_comma_is_not_marked_under_the_wrong_steps(rows):
    write_rows("s.csv", rows)
    Path("s.csv").write_text(Path("s.csv").read_text().replace("9,0.", "9,0,", 1))
    scores, review = graded("s.csv")
    assert ("9" in scores, ("9", "row") in review) == (False, True)


def test_lost_zeros_match_only_where_one_student_fits():
    write_rows("r.csv", [["ID"], ["007"], ["07"], ["0012"]])
    splitgain.worksheet("a", roster="r.csv", count=1, formats=["html"])
    table = [{"student": who, **sheet(versions("a")[2])} for who in ("7", "12")]
    scores, review = graded(write_rows("s.csv", table))
    assert (scores, review[0]) == ({"0012": 6}, ("s.csv, row 2", "student"))


@pytest.mark.parametrize(
    ("cell", "read", "verdict"),
    [
        (datetime(2027, 1, 8), "1/8", "correct"),
        (datetime(2027, 8, 1), "1/8", "correct"),
        ("8-Jan", "1/8", "correct"),
        ("01-Aug", "1/8", "correct"),
        ("1/8/2027", "1/8", "correct"),
        (datetime(2027, 1, 7), "1/7", "wrong"),
        (datetime(1936, 7, 1), "7/36", "wrong"),
        ("3-Feb", "3-Feb", "unreadable"),
        ("1-Jan", "1-Jan", "unreadable"),
        ("#DIV/0!", "#DIV/0!", "unreadable"),
    ],
)
def test_a_fraction_that_became_a_date(cell, read, verdict):
    splitgain.worksheet("a", questions=[{"splits": ["(5,1) (2,4)"]}], ask="final", formats=["html"])
    results = splitgain.grade("a", workbook("s.xlsx", [["student", "Q1.A.gain"], ["x", cell]]))
    mark = results.papers[0].to_dict()["steps"]["Q1.A.gain"]
    assert (mark["answer"], mark["verdict"]) == (read, verdict)
    assert (len(results.notes), len(results.review)) == (
        (0, 1) if verdict == "unreadable" else (1, 0)
    )


def test_a_date_with_two_possible_readings_goes_to_review_though_one_is_the_key():
    splitgain.worksheet(
        "a", questions=[{"splits": ["(2,1,1)"]}], criterion="entropy", formats=["html"]
    )
    results = splitgain.grade("a", write_rows("s.csv", [["student", "Q1.parent"], ["x", "2-Mar"]]))
    assert results.papers[0].score == 0
    assert "3/2 or 2/3" in results.review[0].reason


def test_files_past_a_limit_are_refused(rows, refused):
    with Path("big.csv").open("wb") as file:
        file.truncate(51 * 2**20)
    assert "limit of 50 MB" in refused("grade", "a", "big.csv")
    with zipfile.ZipFile("bomb.zip", "w") as archive:
        archive.writestr("a.csv", "x")
        archive.filelist[0].file_size = 2**30
    assert "limit of 500 MB" in refused("grade", "a", "bomb.zip")


@pytest.mark.parametrize("stranger", [{"ID": "999999"}, {"Name": "Robert Ray"}])
def test_a_strangers_work_does_not_push_out_a_students_own(rows, stranger):
    own = {"Timestamp": "2027-01-10 10:00", "ID": "007123", "Name": "Ann Lee", **answers(rows[0])}
    later = own | answers(rows[1]) | stranger | {"Timestamp": "2027-01-11 10:00"}
    scores, review = graded(write_rows("s.csv", [own, later]))
    assert scores == {"007123": 6}
    assert ("007123", "attempt") in review


def test_with_no_roster_namesakes_stay_apart_and_respellings_join():
    splitgain.worksheet("a", versions=3, count=1, formats=["html"])
    first, second, third = versions("a")
    signed = [("Wei Wang", first), ("Wei Wang", second), ("Ann Lee", third), ("Lee, Ann", third)]
    table = [{"name": name, "version": v["id"], **sheet(v)} for name, v in signed]
    namesake = f"Wei Wang ({second['id']})"
    scores = {"Wei Wang": 6, namesake: 6, "Ann Lee": 6}
    assert graded(write_rows("s.csv", table)) == (scores, [(namesake, "student")])


def test_each_part_of_the_work_has_its_own_latest_attempt(rows):
    right, wrong = list(answers(rows[0]).items()), list(answers(rows[1]).items())
    for name, part in (("p.csv", slice(3)), ("q.csv", slice(3, 6))):
        tries = (("2027-01-12 10:00", right), ("2027-01-11 10:00", wrong))
        write_rows(name, [{"Timestamp": t, "student": "9", **dict(a[part])} for t, a in tries])
    assert graded("p.csv", "q.csv")[0] == {"9": 6}


@pytest.mark.parametrize(
    ("stamp", "queried"),
    [("1/12/2027 9:00", False), ("21/01/2027 18.30.00", True), ("46410.75", True), ("昨天", True)],
)
def test_a_time_that_may_be_late_is_queried(rows, stamp, queried):
    _, review = graded(write_rows("s.csv", [{"Timestamp": stamp} | row for row in rows]))
    assert (("9", "attempt") in review) == queried


def test_overrides_survive_lost_zeros_and_say_when_they_match_nothing(rows):
    rows[1]["student"] = "00777"
    decided = [
        ["777", "student", "8", ""],
        ["7123", "absent", "", "seen"],
        ["x", "attempt", "y", ""],
    ]
    write_rows("a/overrides.csv", [["student", "step", "read_as", "verdict"], *decided])
    assert graded(write_rows("s.csv", rows[1:])) == ({"008": 4, "9": 6}, [("x", "attempt")])


def test_a_decision_on_an_older_answer_is_not_applied_to_a_newer(rows):
    decided = {"student": "9", "step": "Q1.parent", "answer": "0.3 or 0.4", "read_as": "0.3"}
    write_rows("a/overrides.csv", [decided])
    assert graded(write_rows("s.csv", rows)) == (CLEAN, [("9", "Q1.parent")])


def test_decisions_typed_into_the_review_list_are_not_lost(rows, refused):
    graded(write_rows("s.csv", rows[:2]))
    write_rows("a/graded/review.csv", [read_rows("a/graded/review.csv")[0] | {"verdict": "seen"}])
    assert "holds decisions" in refused("grade", "a", "s.csv")


def test_the_assignments_own_folder_a_remark_and_a_formula(rows):
    rows[0]["Q1.parent"] = "=12/25"
    workbook("a/answers.xlsx", [list(rows[0]), *(row.values() for row in rows[:2])])
    write_rows("a/more.csv", [list(rows[0]), [*rows[2].values(), "good work"]])
    for _ in range(2):
        assert graded("a") == (CLEAN, [("", "column number 8")])


def test_an_unclosed_quote_is_named(rows, refused):
    write_rows("s.csv", rows)
    Path("s.csv").write_text(Path("s.csv").read_text().replace("008", '"008'))
    assert "Row 3 opens a quotation mark" in refused("grade", "a", "s.csv")


def test_a_student_added_by_name_gains_an_id_from_the_next_roster(rows):
    splitgain.add_students("a", ["Cy Wu"])
    graded(write_rows("s.csv", [*rows, rows[0] | {"student": "Cy Wu"}]))
    assert len(read_rows("a/graded/moodle.csv")) == 3
    newer = write_rows("r.csv", [*ROSTER, ["077", "Wu, Cy", "cy@example.org"]])
    assert splitgain.add_students("a", roster=newer).count == 0
    assert splitgain.grade("a", "s.csv").papers[-1].student == "077"
    assert len(read_rows("a/graded/moodle.csv")) == 4


def test_with_no_roster_a_named_row_with_no_answers_is_reported():
    splitgain.worksheet("a", count=1, formats=["html"])
    right = {"student": "Ann", **sheet(versions("a")[0])}
    path = write_rows("s.csv", [right, dict.fromkeys(right, "") | {"student": "Bo"}])
    assert graded(path) == ({"Ann": 6}, [("Bo", "absent")])


def saved(path, version, answers, **more):
    fields = {"splitgain": 1, "version": version["id"], "student": version["student"] or ""}
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_text(json.dumps(fields | {"answers": answers} | more))
    return path


def test_last_weeks_answers_are_refused(rows, refused):
    splitgain.worksheet("old", config="a.toml", seed=2)
    old = versions("old")
    old[0] = versions("a")[0]  # an id that recurs by chance
    table = [row | {"version": each["id"]} for row, each in zip(rows, old, strict=True)]
    assert "no sheet here" in refused("grade", "a", write_rows("old.csv", table))
    for number, version in enumerate(old):
        saved(f"in/{number}.json", version, answers(rows[number]))
    assert "no sheet here" in refused("grade", "a", "in")
    assert not Path("a/graded").exists()
    scores, review = graded(write_rows("s.csv", rows), "in/1.json")
    assert (scores, review) == (CLEAN, [("", "file 1.json")])


def test_last_weeks_answers_with_no_versions_are_kept_from_the_lms():
    write_rows("roster.csv", ROSTER)
    for seed, folder in enumerate(("a", "old")):
        splitgain.worksheet(folder, roster="roster.csv", seed=seed, formats=["html"])
    table = [{"student": each["student"], **sheet(each)} for each in versions("old")]
    results = splitgain.grade("a", write_rows("s.csv", table))
    assert "another assignment's" in results.review[0].reason
    assert results.pending == list(CLEAN)


@pytest.mark.parametrize("others", [{}, {"Q1.parent": ""}])
def test_a_resubmission_of_one_answer_needs_a_person_who_can_merge_the_two(rows, others):
    ann, right = versions("a")[0], answers(rows[0])
    saved("in/b.json", ann, right | {"Q1.A.gain": "0.9"}, saved="2027-01-10T10:00:00")
    saved("in/a.json", ann, others | {"Q1.A.gain": right["Q1.A.gain"]}, saved="2027-01-11T10:00:00")
    assert ("007123", "attempt") in graded("in")[1]
    write_rows("a/overrides.csv", [{"student": "007123", "step": "attempt", "read_as": "merged"}])
    assert graded("in") == ({"007123": 6}, [("008", "absent"), ("9", "absent")])


@pytest.mark.parametrize(
    ("signatures", "students", "queried"),
    [
        ([("Ann Lee", "17"), ("Bo Li", "17")], ["17", "17 (Bo Li)"], True),
        ([("Ann Lee", ""), ("Ann Lee", "17")], ["17"], True),
        ([("Ann Lee", "17"), ("lee, ann", "")], ["17"], True),
        ([("Ann Lee", "17"), ("Ann Lee", "71")], ["17", "71"], True),
        ([("Ann Lee", "17"), ("A. Lee", "17")], ["17"], False),
    ],
)
def test_with_no_roster_signatures_that_half_agree_need_a_person(signatures, students, queried):
    splitgain.worksheet("a", count=1, formats=["html"])
    (version,) = versions("a")
    for day, (name, id) in enumerate(signatures, 10):
        when = f"2027-01-{day}T10:00:00"
        saved(f"in/{day}.json", version, sheet(version), name=name, student=id, saved=when)
    results = splitgain.grade("a", "in")
    assert [paper.student for paper in results.papers] == students
    assert results.pending == students * queried


@pytest.mark.parametrize(
    "name",
    [
        "makeup_2027_01_15.csv",
        "makeup_2027_11_15.csv",
        "quiz_3_45_b.csv",
        "QUIZ_3_45_B.CSV",
        "x_15_11_2027.csv",
    ],
)
def test_a_file_with_numbers_in_its_name_is_nobodys_upload(rows, name):
    assert graded(write_rows("s.csv", rows[1:]), write_rows(name, rows[:1])) == (CLEAN, [])


def test_blind_marking_in_another_language(rows):
    with zipfile.ZipFile("z.zip", "w") as archive:
        for number, version in enumerate(versions("a")):
            path = saved("one.json", version, answers(rows[number]))
            archive.write(path, f"Teilnehmer_in_{number}_assignsubmission_file/answers.json")
    assert graded("z.zip") == (CLEAN, [])


def test_a_user_name_matches_an_address_unless_it_is_another_students_name():
    people = [["Ann Lee", "ann@x.org"], ["Ann Roy", "aroy@x.org"]]
    splitgain.worksheet("a", roster=write_rows("r.csv", [["Name", "Email"], *people]), count=1)
    table = [{"student": who, **sheet(versions("a")[1])} for who in ("ann", "ARoy")]
    scores, review = graded(write_rows("s.csv", table))
    assert (scores, review[0]) == ({"aroy@x.org": 6}, ("s.csv, row 2", "student"))


@pytest.mark.parametrize(
    ("timely", "late"),
    [
        ("2027. 1. 20 오전 6:00:00", "2027. 1. 20 오후 6:00:00"),
        ("2027/01/20 上午6:00:00 GMT+8", "2027/01/20 下午6:00:00 GMT+8"),
        ("2027/01/20 6:00:00 a.\u00a0m. GMT-5", "2027/01/20 6:00:00 p. m. GMT-5"),
        ("Mittwoch, 20. Januar 2027, 16:00", "Mittwoch, 20. Januar 2027, 18:00"),
        ("20 января 2027 г., 16:00", "21 января 2027 г., 16:00"),
    ],
)
def test_times_in_other_languages(rows, timely, late):
    table = [{"?": when} | row for when, row in zip((timely, timely, late), rows, strict=True)]
    assert graded(write_rows("s.csv", table)) == (CLEAN, [("9", "attempt")])


@pytest.mark.parametrize(
    "folder",
    [
        "Week 3\\José Müller",  # Windows PowerShell parts folders so
        "Week 3/Jose\u0301 Mu\u0308ller",  # macOS keeps each accent apart from its letter
    ],
)
@pytest.mark.parametrize("flagged", [True, False])
def test_an_lms_download_zipped_again_on_another_system(folder, flagged):
    splitgain.worksheet("a", count=1, seed=1)
    (version,) = versions("a")
    path, sep = saved("one.json", version, sheet(version)), folder[6]
    # macOS writes names in UTF-8 without the flag that says so, which zipfile won't do.
    stand_in = folder if flagged else "x" * len(folder.encode())
    with zipfile.ZipFile("z.zip", "w") as archive:
        archive.write(path, f"{stand_in}_51_assignsubmission_file_{sep}answers.json")
        for clutter in ("", ".DS_Store", "Desktop.ini", "Icon\r"):
            archive.writestr(f"Week 3{sep}{clutter}", "")
    Path("z.zip").write_bytes(
        Path("z.zip").read_bytes().replace(stand_in.encode(), folder.encode())
    )
    results = splitgain.grade("a", "z.zip")
    assert [(paper.student, paper.percent) for paper in results.papers] == [("José Müller", 100)]
    assert not results.review


def test_an_attempt_is_picked_by_a_name_that_macos_stores_decomposed(rows):
    right = write_rows("Jose\u0301.csv", rows[:1])
    wrong = write_rows("later.csv", [rows[0] | {"Q1.best": "B"}, *rows[1:]])
    ruling = {"student": "007123", "step": "attempt", "read_as": "Jos\u00e9.csv, row 2"}
    write_rows("a/overrides.csv", [ruling])
    assert graded(right, wrong) == (CLEAN, [])
