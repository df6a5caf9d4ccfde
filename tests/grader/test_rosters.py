from pathlib import Path

import openpyxl
import pytest
from odf import opendocument, table, text

import splitgain
from tests.by_hand import versions

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (55)
,,,,,Manual Posting
    Points Possible,,,,,10
"Lee, Ann",901,007123,ann@example.org,Stats 1,7
"Nowak, Łukasz",902,008,lnowak,Stats 1,
"Student, Test",999,,0a1b2c,Stats 1,
"""
ANN, LUKASZ = ("007123", "Ann Lee"), ("008", "Łukasz Nowak")


def read(name, **options):
    splitgain.worksheet("a", roster=name, count=1, formats=["html"], force=True, **options)
    return versions("a")


def people(name, content, saved_as="utf-8", **options):
    Path(name).write_bytes(content.encode(saved_as))
    return [(each["student"], each["person"].get("name", "")) for each in read(name, **options)]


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
        ("r.txt", "Ann Lee <a@example.org>", [("a@example.org", "Ann Lee")]),
        ("r.csv", "Ann\nSid\nBo\n", [("Ann",) * 2, ("Sid",) * 2, ("Bo",) * 2]),
        ("r.csv", "ID,Name,Student Number\n1,Ann Lee,007123\n2,Łukasz Nowak,008", [ANN, LUKASZ]),
        ("r.csv", "Name,UIN\nAnn Lee,007123\nŁukasz Nowak,008\nTotal: 2,", [ANN, LUKASZ]),
        ("r.csv", "Name,ID,HW\nPoints Possible,,10\nAnn Lee,007123,7\nAverage,,7", [ANN]),
        ("r.csv", "First,Last\nSok,Mean\nTotal,Mbeki", [("Sok Mean",) * 2, ("Total Mbeki",) * 2]),
        ("r.csv", "Name;Vorname;Matrikelnummer\nLee;Ann;007123", [ANN]),
        ("r.csv", "Name,First name,ID\nAnn Lee,Ann,007123", [ANN]),
        ("r.csv", "Name,Email,Phone\nAnn Lee,a@x.org,555-0101", [("a@x.org", "Ann Lee")]),
        ("r.csv", "```csv\nName,ID\nAnn Lee,7123.0\n```\n", [("7123", "Ann Lee")]),
        ("r.csv", "Name,Username\nAnn Lee,alee", [("alee", "Ann Lee")]),
        (
            "r.csv",
            "First Name,Last Name,SID,Email,Total Score,Submission ID,Role\n"
            "Ann,Lee,007123,a@example.org,3,555,Student\nPat,Roy,,p@example.org,,,Instructor\n",
            [ANN],
        ),
        ("r.csv", "Name,SID,Email,Submission ID\nAnn Lee,,a@x.org,55", [("a@x.org", "Ann Lee")]),
        ("r.csv", "Student,ID,Section\nAnn Lee,007123,A\n", [ANN]),
        ("r.csv", "Имя,Фамилия,Номер,Почта,Группы\nAnn,Lee,007123,a@example.org,\n", [ANN]),
        ("r.csv", "名,姓,メールアドレス,グループ\nAnn,Lee,a@x.org,\n", [("a@x.org", "Ann Lee")]),
        ("r.csv", "ชื่อ,นามสกุล,อีเมล,กลุ่ม\nAnn,Lee,a@x.org,\n", [("a@x.org", "Ann Lee")]),
        ("r.csv", "Όνομα,Επώνυμο,Διεύθυνση,Ομάδες\nAnn,Lee,a@x.org,\n", [("a@x.org", "Ann Lee")]),
        (
            "r.csv",
            "Ad,Soyad,Kimlik,Kurum,Bölüm,E-posta,Toplam,İndirme\n"
            "Ann,Lee,007123,,,a@example.org,-,1790000000\n",
            [ANN],
        ),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_layouts(name, content, expected, encoding):
    assert people(name, content, encoding) == expected


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", ["José Müller"]),
        ("cp1250", ["Łukasz Wróbel", "Jiří Dvořák"]),
        ("cp1251", ["Анна Петрова", "Борис Иванов"]),
        ("shift_jis", ["山田 太郎", "佐藤 花子"]),
    ],
)
def test_legacy_encodings(encoding, names):
    content = "Name\n" + "\n".join(names)
    assert people("r.csv", content, encoding) == [(name, name) for name in names]


def test_the_encoding_can_be_named(refused):
    assert people("r.txt", "Zoë Ås", "mac_roman", encoding="mac_roman") == [("Zoë Ås",) * 2]
    assert "no encoding 'mac'" in refused(
        "worksheet", "b", "--roster", "r.txt", "--encoding", "mac"
    )
    assert "not text in utf-8" in refused(
        "worksheet", "b", "--roster", "r.txt", "--encoding", "utf-8"
    )


@pytest.mark.parametrize(
    ("content", "columns"),
    [
        ("007123,Ann Lee\n008,Łukasz Nowak\n", ["id=1", "name=2"]),
        ("Numer,Osoba\n007123,Ann Lee\n008,Łukasz Nowak\n", ["id=numer", "name=Osoba"]),
        ("Name,Code\nAnn Lee,007123\nŁukasz Nowak,008\n", ["id=Code"]),
        ("#,Pupil,Reg No\n1,Ann Lee,007123\n2,Łukasz Nowak,008", ["name=Pupil"]),
        ("ID,First,Familiya\n007123,Ann,Lee\n008,Łukasz,Nowak", ["last=Familiya"]),
        ("ID,Student ID,Name\n901,007123,Ann Lee\n77,008,Łukasz Nowak", ["id=Student ID"]),
        ("ID,Name,Tutor\n007123,Ann Lee,t@x.org\n008,Łukasz Nowak,u@x.org", ["email="]),
        ("ID,Name,Email\n007123,Ann Lee,t@x.org\n008,Łukasz Nowak,t@x.org", ["email="]),
    ],
)
def test_what_titles_leave_in_doubt_is_asked(cli, refused, content, columns):
    Path("r.csv").write_text(content)
    command = "worksheet", "a", "--roster", "r.csv", "--count", 1, "--format", "html"
    assert "--column" in refused(*command)
    assert cli(*command, *(word for each in columns for word in ("--column", each))).status == 0
    found = [each["person"] for each in versions("a")]
    assert found == [{"id": id, "name": name} for id, name in (ANN, LUKASZ)]


@pytest.mark.parametrize("content", ["Osoba\nAnn Lee\nBo Li", "Kod\nS1\nS2", "1,Ann Lee\n2,Bo Li"])
def test_a_list_that_may_have_a_heading_or_two_columns_is_asked_about(refused, content):
    Path("r.txt").write_text(content)
    assert "--column" in refused("worksheet", "a", "--roster", "r.txt")


def test_what_was_read_is_shown(cli):
    Path("r.csv").write_text(CANVAS)
    out = cli("worksheet", "a", "--roster", "r.csv", "--count", 1, "--format", "html").out
    for fact in ("2 students", "Canvas", "id = SIS User ID", "first is Lee, Ann", "6 (Student"):
        assert fact in out.splitlines()[0]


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
        assert [each["student"] for each in read(name)] == ["007123", "8"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("r.txt", "Ann Lee\nBo\nann lee\n", "Rows 1 and 3"),
        ("r.csv", "Name,ID\n", "no students"),
        ("r.csv", "", "no students"),
        ("r.csv", "Name,ID\nLee, Ann,7\n", "Row 2 has more cells"),
        ("r.csv", "Name,ID\nAnn Lee,2.02612E+11\n", "a spreadsheet rounded"),
        ("r.xlsx", "text", "damaged"),
        ("r.txt", "\n".join(map(str, range(30_000))), "limit of 20,000"),
    ],
    ids=lambda value: value[:20],
)
def test_bad_rosters(name, content, message):
    with pytest.raises(splitgain.InputError, match=f"{name}: .*{message}"):
        people(name, content)
