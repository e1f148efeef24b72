import csv
import io
import json
import zipfile

import pytest
import xlsxwriter
from hypothesis import given, settings
from hypothesis import strategies as st

from adjudication.errors import InputError
from adjudication.tables import limits
from adjudication.tables.mapping import ColumnMapping
from adjudication.tables.reader import read_table

KNOWN = ("case", "task_type", "text")
ROWS = [
    ["case", "task_type", "text"],
    ["0071", "Prüfung", 'Größe: 12,50 €; "paid"\nby Café Müller'],
    ["71", "", "  indented, with a tab\t"],
    ["3E10", "NA", "'=not ours"],
    ["NA", "null", "- late fee"],
]
OBJECTS = [dict(zip(ROWS[0], row, strict=True)) for row in ROWS[1:]]
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)


def read(data, name="t.csv", **options):
    data = data.encode() if isinstance(data, str) else data
    return read_table(data, name, known=KNOWN, **options).frame


def cells(frame):
    return [list(frame.columns), *frame.to_numpy().tolist()]


def refusal(data, name="t.csv", **options):
    with pytest.raises(InputError) as error:
        read(data, name, **options)
    return str(error.value)


def delimited(rows, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets, change=lambda sheet: None):
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        for rows in sheets:
            sheet = book.add_worksheet()
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        change(sheet)
    return file.getvalue()


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_any_usual_separator_and_encoding_gives_the_same_cells(separator, encoding):
    assert cells(read(delimited(ROWS, delimiter=separator).encode(encoding))) == ROWS


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("t.json", json.dumps(OBJECTS, indent=2)),
        ("t.json", json.dumps({"version": 1, "cases": OBJECTS})),
        ("t.jsonl", "\r\n\r\n".join(map(json.dumps, OBJECTS))),
        ("t.jsonl", "\r".join(map(json.dumps, OBJECTS))),
        ("t.txt", "\n".join(map(json.dumps, OBJECTS))),
        ("t.xlsx", workbook(ROWS)),
        ("t.xlsx", workbook([["Read me"]], [["Invoices"], [], *ROWS])),
        ("t.csv", delimited([["Invoices, March"], ["By", "Ann"], [], *ROWS, [], ["", " ", ""]])),
        ("t.csv", "sep=;\r\n" + delimited(ROWS, delimiter=";")),
        ("t.csv", delimited([ROWS[0], *([*row, ""] for row in ROWS[1:])])),
        ("t.csv", delimited([["", *row, "", ""] for row in ROWS])),
        ("t.csv", delimited([*ROWS[:3], ROWS[0], *ROWS[3:]])),
        ("t.csv", delimited([[" CASE", "Task Type ", "Text"], *ROWS[1:]])),
        ("t.csv", delimited([["Case", "taskType", "Text"], *ROWS[1:]], quoting=csv.QUOTE_ALL)),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 10 else "",
)
def test_a_table_reads_the_same_however_it_was_saved(name, data):
    assert cells(read(data, name)) == ROWS


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "it’s São João"),
        ("cp1250", "Faktura została opłacona w całości, więc należy ją zamknąć"),
        ("cp1251", "Счёт оплачен полностью"),
        ("cp932", "請求書は支払い済みです"),
        ("gb18030", "发票已经全部支付"),
        ("cp949", "청구서가 지불되었습니다"),
    ],
)
def test_the_code_pages_of_windows_are_recognised(encoding, text):
    rows = [["case", "text"], *([f"k{number}", text] for number in range(20))]
    assert cells(read(delimited(rows).encode(encoding))) == rows


@pytest.mark.parametrize(
    ("encoding", "text"), [("cp1250", "Dvořák"), ("mac-roman", "Größe"), ("cp1251", "да")]
)
def test_a_doubtful_code_page_is_refused_until_it_is_named(encoding, text):
    data = f"case,text\nk,{text}\n".encode(encoding)
    assert "Save it as CSV UTF-8, or name its encoding." in refusal(data)
    assert cells(read(data, mapping=ColumnMapping(encoding=encoding)))[1] == ["k", text]
    assert "not text in klingon" in refusal(data, mapping=ColumnMapping(encoding="klingon"))


def test_utf8_is_utf8_however_late_or_odd_its_first_accent():
    for text in ("a" * 300_000 + "é", "\x1b[0m\x01 é", '<meta charset="windows-1252"> é', "plain"):
        table = read_table(delimited([["case", "text"], ["k", text]]).encode(), "t.csv")
        assert (table.column("text")[0], table.code_page) == (text, "")


def test_spaces_typed_after_separators_are_not_text():
    assert cells(read('case, text\nk1, "a, b"\nk2, c')) == [
        ["case", "text"],
        ["k1", "a, b"],
        ["k2", "c"],
    ]


def test_row_numbers_are_those_of_the_spreadsheet():
    rows = [["Title"], [], ["case", "text"], ["a", "two\nlines"], [], ["b", "x"]]
    assert list(read(delimited(rows)).index) == [4, 6]
    assert list(read(workbook([[], *rows]), "t.xlsx").index) == [5, 7]
    assert list(read('{"case": "a"}\n\n{"case": "b"}', "t.jsonl").index) == [1, 3]
    assert list(read('{"case": "a"}\r\r{"case": "b"}', "t.jsonl").index) == [1, 3]


def test_a_header_of_unknown_names_is_found_below_a_title():
    assert cells(read("Export\n\nid;answer;label\n1;a, b, c, d;x\n"))[0] == [
        "id",
        "answer",
        "label",
    ]


def test_json_values_become_text_as_written():
    line = '{"case": 3E10, "a": 1.50, "b": true, "c": null, "d": NaN, "text": {"score": 7}}'
    assert cells(read(line, "t.jsonl"))[1] == ["3E10", "1.50", "true", "", "", '{"score":7}']


def test_workbook_numbers_and_booleans_become_text_as_shown():
    data = workbook([ROWS[0], [71, True, 0.1 + 0.2]])
    assert cells(read(data, "t.xlsx"))[1] == ["71", "true", "0.3"]


def test_a_merged_cell_counts_in_each_of_its_rows():
    data = workbook(ROWS, change=lambda sheet: sheet.merge_range("B2:B4", "invoice"))
    assert list(read(data, "t.xlsx")["task_type"]) == ["invoice"] * 3 + ["null"]


def test_text_that_a_database_cannot_store_is_replaced():
    line = r'{"case": "a\u0000b", "text": "\ud83d \ud83d\ude00 \\u0000"}'
    assert cells(read(line, "t.jsonl"))[1] == ["a\ufffdb", "\ufffd 😀 \\u0000"]
    assert cells(read("case,text\nk,a\0b"))[1] == ["k", "a\ufffdb"]


def test_a_long_case_is_read_whole():
    text = 'A "long", long line.\n' * 20_000
    assert cells(read(delimited([["case", "text"], ["k", text]])))[1] == ["k", text]


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("t.csv", "", "t.csv: the file is empty"),
        ("t.csv", "case,text\n\n", "t.csv: the table has no rows"),
        ("t.csv", "case,text\na,b,c\n", "t.csv, row 2: there are more cells"),
        ("t.csv", "case,text,note\na,b,\nc,one, two,\n", "t.csv, row 3: there are more cells"),
        ("t.csv", "case,text\na,b,c,d,e\nf,g\n", "t.csv, row 2: there are more cells"),
        ("t.csv", 'T\ncase,text\na,"b\nb"\nc,d,e,f,g\n', "t.csv, row 4: there are more cells"),
        ("t.csv", 'case,text\na,"b\nb"\nc,"open\nd,e\n', "t.csv, row 3: a double quote"),
        ("t.csv", 'case,text\na,"open\nb,"next"\n', "t.csv, row 2: a double quote"),
        ("t.csv", 'case,text\na,"Yes" he said\n', "t.csv, row 2: a double quote"),
        ("t.csv", "case,text,Text\na,b,c", "two columns are named 'text'"),
        ("t.csv", "case,text\na," + "x" * 2_000_001, "row 2: 'text' is longer than"),
        ("t.csv", "," * 600 + "case,text\n", "more than 500 columns"),
        ("t.xls", b"\xd0\xcf\x11\xe0" + bytes(99), "old Excel file"),
        ("t.png", bytes(range(256)), "not text"),
        ("t.xlsx", workbook(ROWS)[:-200], "damaged"),
        ("t.xlsx", workbook([]), "empty"),
        ("t.xlsx", workbook(ROWS, ROWS), "'Sheet1' and 'Sheet2' both look like the table"),
        ("t.xlsx", workbook(ROWS, change=lambda s: s.write("XFD1", 1)), "500 columns"),
        ("t.xlsx", workbook(ROWS, change=lambda s: s.write("XFD1048576", 1)), "spans more"),
        ("t.jsonl", '{"case": "a"}\n{"case": \n', "t.jsonl, line 3: this is not valid JSON"),
        ("t.jsonl", '{"case": "a"}\n7', "t.jsonl, row 2: each row must be an object"),
        ("t.jsonl", '{"case": "a", "case": "b"}', "'case' is given twice"),
        ("t.jsonl", '{"case": "a", "Case": "b"}', "'Case' is given twice"),
        ("t.json", '[{"case": ' + "[" * 40 + "]" * 40 + "}]", "row 1: the JSON is nested"),
        ("t.json", "[" * 100_000, "the JSON is nested"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_a_bad_file_is_refused_with_its_cause(name, data, message):
    assert message in refusal(data, name)


def test_a_workbook_that_unpacks_past_the_limit_is_refused_unopened(monkeypatch):
    monkeypatch.setattr("adjudication.tables.workbook_parts.MAX_UNPACKED_BYTES", 10**6)
    file = io.BytesIO(workbook(ROWS))
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", bytes(10**6))
    assert "unpacks to more than 1 MB" in refusal(file.getvalue(), "t.xlsx")


def test_a_shared_string_counts_once_for_each_cell_that_shows_it():
    data = workbook([["case", "text"], *[["k", "x" * 30_000]] * 17_000])
    assert "unpacks to more than 500 MB" in refusal(data, "t.xlsx")


def test_too_many_rows_are_refused():
    assert "more than 2,000,000 rows" in refusal("case\n" + "a\n" * (limits.MAX_ROWS + 1))


def test_a_mapping_renames_columns_translates_values_and_numbers_rows():
    mapping = ColumnMapping(
        columns={"Output 1": "text", "label": "task_type"},
        values={"task_type": {"1": "invoice"}},
        number_rows=True,
    )
    data = '[{"output_1": "a", "label": 1, "text": "theirs"}, {"output_1": true, "label": 2}]'
    assert read(data, "t.json", mapping=mapping).to_dict("list") == {
        "case": ["c1", "c2"],
        "text": ["a", "true"],
        "task_type": ["invoice", "2"],
        "unmapped_text": ["theirs", ""],
    }


@pytest.mark.parametrize(
    ("mapping", "message"),
    [
        (ColumnMapping(columns={"answer": "text"}), "no column 'answer'"),
        (ColumnMapping(columns={"a": "text", "b": "text"}), "fills 'text' twice"),
        (ColumnMapping(values={"text": {"1": "x"}}), "no column 'text'"),
    ],
)
def test_a_mapping_that_does_not_fit_is_refused(mapping, message):
    assert message in refusal("a,b\n1,2", mapping=mapping)


@seeded
@given(
    st.lists(st.text(st.characters(codec="utf-8", exclude_characters="\0")), min_size=1),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_any_text_is_kept_exactly(texts, separator, encoding):
    rows = [["case", "text"], *([f"k{at}", text] for at, text in enumerate(texts))]
    assert cells(read(delimited(rows, delimiter=separator).encode(encoding))) == rows


@seeded
@given(
    st.one_of(st.binary(), st.text(',;"\r\n {}[]:a\0\\').map(str.encode)),
    st.sampled_from([b"", b"case,text\n", b"case, text\r", b'[{"case":', b"PK\x03\x04"]),
)
def test_any_bytes_give_a_table_of_storable_text_or_a_message(data, start):
    try:
        frame = read(start + data)
    except InputError as error:
        text = str(error)
    else:
        text = "".join(cell for row in cells(frame) for cell in row)
    assert b"\0" not in text.encode()
