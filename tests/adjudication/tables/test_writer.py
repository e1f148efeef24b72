import csv
import io
import json
import zipfile
from itertools import count

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from adjudication.errors import InputError
from adjudication.tables.reader import read_table
from adjudication.tables.writer import Formula, Sheet, csv_chunks, jsonl_chunks, write_workbook

COLUMNS = ("case", "text")
TRIGGERS = ["=2+3", "+1", "- late fee", "@A1", "\tx", "\rx", "\nx", "＝1", " =1"]


def as_csv(columns, rows):
    return b"".join(csv_chunks(columns, rows))


def as_jsonl(columns, rows):
    return b"".join(jsonl_chunks(columns, rows))


def as_workbook(columns, rows, **options):
    file = io.BytesIO()
    write_workbook(file, [Sheet("Cases", columns, rows, **options)])
    return file.getvalue()


def sheet_rows(data):
    return (
        CalamineWorkbook.from_filelike(io.BytesIO(data))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )


def test_csv_neutralises_formulas_in_headers_and_cells():
    text = as_csv(["case", *TRIGGERS], [["k", *TRIGGERS]]).decode("utf-8-sig")
    header, row = csv.reader(io.StringIO(text, newline=""))
    assert header[1:] == row[1:] == [f"'{trigger}" for trigger in TRIGGERS]


def test_csv_has_a_byte_order_mark_and_bare_numbers():
    data = as_csv("abcde", [["Größe €", -5, np.float64(0.85), float("nan"), "-5"]])
    assert data.decode() == '\ufeff"a",b,c,d,e\r\n"Größe €",-5,0.85,"","\'-5"\r\n'


@pytest.mark.parametrize("chunks", [csv_chunks, jsonl_chunks])
def test_rows_are_streamed(chunks):
    endless = chunks(["n"], ([number] for number in count()))
    assert b"499" in next(endless) + next(endless)


def test_json_lines_keep_text_and_types():
    data = as_jsonl("abcd", [["=2+3", np.int64(-5), None, ["x"]]])
    assert json.loads(data) == {"a": "=2+3", "b": -5, "c": None, "d": ["x"]}


def test_a_workbook_has_only_our_own_formulas():
    row = ["=2+3", "{=2+3}", "https://example.com", "007", -5, Formula("=E2*2", -10)]
    data = as_workbook("abcdef", [row])
    assert sheet_rows(data)[1] == [*row[:-1], -10]
    xml = zipfile.ZipFile(io.BytesIO(data)).read("xl/worksheets/sheet1.xml").decode()
    assert xml.count("<f") == 1
    assert "hyperlink" not in xml


@pytest.mark.parametrize("text", ["x" * 40_000, "😀" * 20_000], ids=["letters", "emoji"])
def test_text_too_long_for_a_cell_is_marked_or_refused(text):
    cell = sheet_rows(as_workbook(COLUMNS, [["k", text]]))[1][1]
    assert cell.startswith(text[:16_000])
    assert "[cut: " in cell
    assert len(cell.encode("utf-16-le")) <= 2 * 32_767
    with pytest.raises(InputError, match="Cases, row 2: 'text' is longer"):
        as_workbook(COLUMNS, [["k", text]], never_cut=True)


def test_a_refused_workbook_writes_nothing():
    file = io.BytesIO()
    with pytest.raises(InputError):
        write_workbook(file, [Sheet("Cases", ["text"], [["x" * 40_000]], never_cut=True)])
    assert file.getvalue() == b""


@pytest.mark.parametrize("export", [as_csv, as_jsonl, as_workbook])
def test_a_lone_surrogate_is_replaced(export):
    table = read_table(export(COLUMNS, [["k", "a\ud83d"]]), "export", known=COLUMNS)
    assert list(table.frame["text"]) == ["a\ufffd"]


@pytest.mark.parametrize("export", [as_csv, as_jsonl, as_workbook])
@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(
    st.lists(
        st.text(st.characters(codec="utf-8", exclude_characters="\0")) | st.text("'=- \"\r\n,a"),
        min_size=1,
    )
)
@example([*TRIGGERS, "'=2+3", "''-", "'tis", "<r><t>x</t></r>", "_x0041_", "a\r\nb", "\x01 "])
@example(["<r>\r_x0041_&</r>", "x" * 32_767, "\r" * 20_000 + "x"])
def test_our_exports_read_back_unchanged(export, texts):
    rows = [[f"k{number}", text] for number, text in enumerate(texts)]
    table = read_table(export(COLUMNS, rows), "export", known=COLUMNS)
    assert table.frame.to_numpy().tolist() == rows


@pytest.mark.parametrize("header", ["case,text", '"case","text"'])
def test_the_apostrophes_of_another_programs_file_are_kept(header):
    table = read_table(f"\ufeff{header}\r\nk,'=2+3\r\n".encode(), "t.csv", known=COLUMNS)
    assert list(table.frame["text"]) == ["'=2+3"]
