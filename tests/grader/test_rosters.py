from pathlib import Path

import openpyxl
import pytest
from odf import opendocument, table, text

from generator.errors import InputError
from grader.intake.roster import read_roster

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (55)
,,,,,Manual Posting
    Points Possible,,,,,10
"Lee, Ann",901,007123,ann@example.org,Stats 1,7
"Nowak, Łukasz",902,008,lnowak,Stats 1,
"Student, Test",999,,0a1b2c,Stats 1,
"""
ANN, LUKASZ = ("007123", "Ann Lee"), ("008", "Łukasz Nowak")


def people(name, content, encoding="utf-8"):
    Path(name).write_bytes(content.encode(encoding))
    return [(person.key, person.name) for person in read_roster(Path(name))[0]]


@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        (
            "r.txt",
            "Lee, Ann\r\n\r\n O'Neil_&_Co #1\n李明",
            [(n, n) for n in ("Lee, Ann", "O'Neil_&_Co #1", "李明")],
        ),
        ("r.csv", "Name\nLee, Ann\nBo Li\n", [("Lee, Ann",) * 2, ("Bo Li",) * 2]),
        ("r.txt", "ann@example.org\nS17", [("ann@example.org", ""), ("S17", "")]),
        ("r.csv", CANVAS, [("007123", "Lee, Ann"), ("008", "Nowak, Łukasz")]),
        (
            "r.csv",
            '"First name","Last name","ID number","Email address",Groups\n'
            "Ann,Lee,007123,ann@example.org,\nŁukasz,Nowak,,ln@example.org,B\n",
            [ANN, ("ln@example.org", "Łukasz Nowak")],
        ),
        (
            "r.csv",
            "Class list;;\n;;\nSURNAME;first name;Student no.\nLee;Ann;007123\nNowak;Łukasz;008\n",
            [ANN, LUKASZ],
        ),
        ("r.txt", "007123\tAnn Lee\n008\tŁukasz Nowak", [ANN, LUKASZ]),
        ("r.txt", "Ann Lee <a@example.org>", [("a@example.org", "Ann Lee")]),
        ("r.csv", "Ann,Lee\nSid,Patel\n", [("Ann, Lee",) * 2, ("Sid, Patel",) * 2]),
        ("r.csv", "Bo,\nCy,c@example.org\n", [("Bo", "Bo"), ("c@example.org", "Cy")]),
        ("r.csv", "ID,Name,Student Number\n1,Ann Lee,007123\n2,Łukasz Nowak,008", [ANN, LUKASZ]),
        ("r.csv", "#,Pupil,Reg No\n1,Ann Lee,007123\n2,Łukasz Nowak,008", [ANN, LUKASZ]),
        ("r.csv", "Name,UIN\nAnn Lee,007123\nŁukasz Nowak,008\nTotal: 2,", [ANN, LUKASZ]),
        ("r.csv", "007123,Ann Lee\n008,Łukasz Nowak\n", [ANN, LUKASZ]),
        ("r.csv", "Numer,Osoba\n007123,Ann Lee\n008,Łukasz Nowak\n", [ANN, LUKASZ]),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_layouts(name, content, expected, encoding):
    assert people(name, content, encoding) == expected


def test_windows_text():
    assert people("r.csv", "Name;ID\nJosé Müller;1\n", "cp1252") == [("1", "José Müller")]


def test_spreadsheets():
    rows = [["ID", "Name"], ["007123", "Ann Lee"], [8, "Łukasz Nowak"]]
    book = openpyxl.Workbook()
    for section, row in zip((book.active, book.create_sheet()), rows[1:], strict=True):
        section.append(rows[0])
        section.append([*row, "a note"])
    book.save("r.xlsx")
    sheet, document = table.Table(name="Class"), opendocument.OpenDocumentSpreadsheet()
    for row in rows:
        sheet.addElement(line := table.TableRow())
        for value in row:
            line.addElement(cell := table.TableCell(valuetype="string"))
            cell.addElement(text.P(text=str(value)))
    document.spreadsheet.addElement(sheet)
    document.save("r.ods")
    for name in ("r.xlsx", "r.ods"):
        assert [person.key for person in read_roster(Path(name))[0]] == ["007123", "8"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.txt", "Ann Lee\nBo\nann lee\n", "Rows 1 and 3"),
        ("r.csv", "Name,ID\n", "no students"),
        ("r.csv", "", "no students"),
        ("r.csv", "Name,ID\nLee, Ann,7\n", "Row 2 has more cells"),
        ("r.xlsx", "text", "damaged"),
        ("r.txt", "\n".join(map(str, range(30_000))), "limit of 20,000"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_rosters(name, content, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        people(name, content)
