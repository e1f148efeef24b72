import io

import pytest
import xlsxwriter

from adjudication.errors import InputError
from adjudication.tables.mapping import ColumnMapping, mapping_from_flags
from adjudication.tables.reader import read_table
from adjudication.tables.records import RECORD_COLUMNS, read_records


def records(header, result, mapping=None):
    """The last cell of row 3 is a formula with this result."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file) as book:
        book.add_worksheet("Notes").write_formula(2, 2, "=1/0", None, "#DIV/0!")
        sheet = book.add_worksheet("Calls")
        for at, row in enumerate([header, ["a", "pass", "pass"], ["b", "pass"]]):
            sheet.write_row(at, 0, row)
        sheet.write_formula(2, 2, "=VLOOKUP(A3,X:Y,2)", None, result)
    return read_records(
        read_table(file.getvalue(), "t.xlsx", known=RECORD_COLUMNS, mapping=mapping)
    )


@pytest.mark.parametrize(
    ("result", "shown"), [("#N/A", "#N/A"), ("", "a formula with no saved result")]
)
def test_an_error_value_is_not_a_blank(result, shown):
    with pytest.raises(InputError, match=f"t.xlsx, row 3: 'verdict' holds {shown}, not a value"):
        records(["case", "expected", "verdict"], result)
    with pytest.raises(InputError, match="row 3: 'verdict' holds"):
        records(["case", "expected", "said"], result, ColumnMapping(columns={"said": "verdict"}))


def test_a_result_counts_and_an_error_among_the_notes_does_no_harm():
    assert list(records(["case", "expected", "verdict"], "fail").calls["verdict"]) == [
        "pass",
        "fail",
    ]
    assert list(records(["case", "verdict", "lookup"], "#REF!").extra["lookup"]) == [
        "pass",
        "#REF!",
    ]


def test_a_call_number_in_exponent_form_is_that_number():
    table = read_table(b"case,call,verdict\na,2.00E+00,pass\n", "t.csv", known=RECORD_COLUMNS)
    assert list(read_records(table).calls["outcome"]) == ["not_returned", "verdict"]


def test_flags_make_a_mapping():
    mapping = mapping_from_flags(["a=b=Case"], ["Verdict:x:1=pass", "verdict:0=fail"])
    assert mapping == ColumnMapping(
        columns={"a=b": "case"}, values={"verdict": {"x:1": "pass", "0": "fail"}}
    )
    for columns, values in ((["case"], []), (["a=case", "a=cue"], []), ([], ["verdict=pass"])):
        with pytest.raises(InputError):
            mapping_from_flags(columns, values)
