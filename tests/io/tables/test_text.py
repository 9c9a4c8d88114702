"""Traces and matrices as people save them."""

from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from seisinv.config.files import Text
from seisinv.config.schema import Settings
from seisinv.config.values import Source
from seisinv.errors import InputError, SeisinvError
from seisinv.io import records
from seisinv.io.arrays import read_matrix
from seisinv.io.inputs import open_traces
from seisinv.io.tables.table import parse_table
from tests.helpers import write

TRACE = [0.125, -1.5, 0.001, 2.25, -0.0625, 3.0, 0.5, -0.75, 1234.5, 0.03, -2.0, 0.7]
CELLS = [f"{value:g}" for value in TRACE]
PLAIN = "\n".join(CELLS) + "\n"


def lines(form, heading=""):
    return heading + "".join(
        form.format(v=v, c=v.replace(".", ","), n=n, t=996 + 4 * n) + "\n"
        for n, v in enumerate(CELLS, 1)
    )


def opened(text, samples=None, **options):
    file = open_traces(write("trace.txt", text), Settings(text=Text(**options)), samples)
    return file, file.store.cut(np.arange(file.count), np.zeros(file.count, int), file.samples)()


ONE_TRACE = {
    "plain": PLAIN,
    "spaces on one line": " ".join(CELLS),
    "tabs on one line": "\t".join(CELLS),
    "commas on one line": ", ".join(CELLS) + ",",
    "semicolons on one line": ";".join(CELLS).replace(".", ","),
    "decimal commas on one line": " ".join(CELLS).replace(".", ","),
    "decimal commas": PLAIN.replace(".", ","),
    "quoted decimal commas": lines('"{c}"'),
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "BOM": PLAIN.encode("utf-8-sig"),
    "UTF-16": PLAIN.encode("utf-16"),
    "Windows-1252 title": ("Brønn 7\n" + PLAIN).encode("cp1252"),
    "blank lines around": "\n \n" + PLAIN + "\n\n",
    "double spacing": PLAIN.replace("\n", "\n\n"),
    "comments": "# made in 2026\n" + PLAIN.replace("3\n0.5", "3 # odd\n# more\n0.5") + "# end",
    "title and header": "Trace 1 of survey 7\n\namplitude\n" + PLAIN,
    "dated title": "Exported 02.01.2027\n" + PLAIN,
    "title from a spreadsheet": 'Report\n""\namplitude\n' + PLAIN,
    "Fortran": PLAIN.replace("0.001", "1.0D-03"),
    "Unicode minus": PLAIN.replace("-", "−"),
    "thousands": PLAIN.replace(".", ",").replace("1234", "1\u00a0234"),
    "quoted thousands": PLAIN.replace("1234.5", '"1,234.5"'),
    "R write": "\n".join(" ".join(CELLS[n : n + 5]) for n in (0, 5, 10)),
    "R write.table": lines('"{n}" {v}', '"x"\n'),
    "R write.table, unquoted": lines("{n} {v}", "x\n"),
    "R write.csv": lines('"{n}",{v}', '"","x"\n'),
    "R write.csv2": lines('"{n}";{c}', '"";"x"\n'),
    "pandas": ",0\n" + "".join(f"{n},{v}\n" for n, v in enumerate(CELLS)),
    "sample numbers": lines("{n}\t{v}"),
    "empty spreadsheet cells around": lines(";{c};;", "Min brønn;;;\n;;;\n") + ";;;\n",
}


@pytest.mark.parametrize("samples", [None, 12])
@pytest.mark.parametrize("form", ONE_TRACE)
def test_every_form_gives_the_same_trace(form, samples):
    file, values = opened(ONE_TRACE[form], samples)
    assert values.tolist() == [TRACE]
    assert file.step_ms is None


@pytest.mark.parametrize(
    "text",
    [
        lines("{t} {v}", "# time_ms amplitude\n"),
        lines("{t},{v}", "time,near\n"),
        lines("{t};{c}", "sep=;\nTid (ms);Amplitude\n"),
        lines("{t}\t{c}"),
        lines("  {t}   {c}"),
        lines('"{n}",{t},{v}', '"","time","d"\n'),
        lines('"{t}","{v}"'),
        lines("{v},{t}", "amplitude,TWT (ms)\n"),
        lines('{t},{v},"checked, fine"', "time,d,Remarks\n"),
        lines("{t};{c};", "time;d;Remarks\n").replace("2,25;", "2,25;odd one"),
        lines("{t}e-3,{v}", "Time (s),d\n"),
        lines("{v} {t}e-3", "Near stack  Two-way time (s)\n"),
    ],
)
def test_a_rising_first_column_is_the_axis(text):
    file, values = opened(text)
    assert (values.tolist(), file.start_ms[0], file.step_ms) == ([TRACE], 1000, 4)


def test_several_traces():
    file, values = opened(lines("{t},{v},1{n}.5", "time,near,far\n"))
    assert (file.names, values[0].tolist(), values[1, 2]) == (["near", "far"], TRACE, 13.5)
    assert opened(lines("{v} {v}"), 12)[1].tolist() == [TRACE, TRACE]
    assert opened(f"{' '.join(CELLS)}\n" * 3, 12)[1].tolist() == [TRACE] * 3
    assert opened("1000,5\n1004,7\n1008,0\n1012,3\n")[1].tolist() == [[5, 7, 0, 3]]


@pytest.mark.parametrize(
    "places", [[(362, 300), (362, 301), (362, 302)], [(1, 9), (2, 9), (3, 9)], [(1190, 1155)]]
)
def test_opendtect_rows_keep_their_line_numbers(places):
    file, values = opened("".join(f"{i}\t{j}\t" + "\t".join(CELLS) + "\n" for i, j in places))
    assert (list(zip(*file.lines, strict=True)), values.tolist()) == (places, [TRACE] * len(places))


def test_ten_values_from_r_are_one_trace_or_need_saying():
    text = " ".join(CELLS[:5]) + "\n" + " ".join(CELLS[5:10])
    assert (
        opened(text, 10)[1].tolist() == opened(text, layout="wrapped")[1].tolist() == [TRACE[:10]]
    )
    with pytest.raises(InputError, match=r"text\.layout=wrapped"):
        opened(text)


@pytest.mark.parametrize("line", [1, 6, 12])
@pytest.mark.parametrize(
    "cell",
    [
        "NA",
        "nan",
        "-inf",
        "NaN",
        "#N/A",
        "#DIV/0!",
        "#VERDI!",
        '""',
        "0.5x",
        "1.2.3",
    ],
)
@pytest.mark.parametrize("with_axis", [False, True])
def test_a_missing_or_spoilt_value_names_its_line(cell, line, with_axis):
    cells = [*CELLS[: line - 1], cell, *CELLS[line:]]
    with pytest.raises(InputError, match=f"trace.txt, line {line}:"):
        opened(
            "".join(f"{1000 + 4 * n}," * with_axis + f"{each}\n" for n, each in enumerate(cells))
        )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN.replace("2.25", ""), "line 4: an empty line"),
        (lines("{t},{v}").replace("2.25", ""), "line 4: value 2 is missing"),
        (lines("{t}\t{v}\t{v}").replace("\t2.25\t", "\t\t"), "line 4: value 2 is missing"),
        (lines("{t} {v} {v}").replace(" 2.25 ", " "), "line 4: the row has 2"),
        (lines("{t} {v} {v}")[:-5], "line 12: the row has 2"),
        (",".join(CELLS).replace("2.25", ""), "line 1: value 4 is missing"),
        (lines("{t} {v}").replace("1012 2.25\n", ""), "line 4: .* equal steps"),
        (PLAIN + "Total 12\n", "line 13"),
        ("12,5\n7,3\n9,1\n", "text.decimal"),
        ("1\t1,234\n2\t5,678\n", "text.decimal"),
        (f"{' '.join(CELLS)}\n" * 20, "text.layout=rows"),
        ("11 12 " + "5 " * 12, "text.layout=lines"),
        ("1,a\n,b\n3,c\n", "line 2: .* empty cell"),
        (",a\n,b\n", "no row of plain numbers"),
        ('a,\n\x10,1a;"T\n,0,W\n,T\n', "trace.txt"),
        (lines("{t},{v}", "Depth (m),amplitude\n"), "depths.*axis.time_unit"),
        ("only words\n", "no row of plain numbers"),
    ],
)
def test_doubt_is_refused_by_cause(text, message):
    with pytest.raises(InputError, match=message):
        opened(text)


def from_pandas(heading, values):
    return "\n".join(",".join(map(str, row)) for row in [heading, *np.transpose(values).tolist()])


@pytest.mark.parametrize("heading", [[0], [0, 1], [0, 1, 2, 3, 4], [101, 105, 230]])
def test_numbers_as_headings_are_no_samples(heading):
    traces = [TRACE] * len(heading)
    text = from_pandas(heading, traces)
    for saved in (text, text.replace("\n", ";\n").replace(",", ";")):
        assert opened(saved)[1].tolist() == traces


@pytest.mark.parametrize("count", [1, 3])
def test_times_as_headings_are_the_axis(count):
    file, values = opened(from_pandas(np.arange(1000.0, 1048, 4), np.transpose([TRACE] * count)))
    assert (values.tolist(), file.start_ms[0], file.step_ms) == ([TRACE] * count, 1000, 4)


@pytest.mark.parametrize(
    ("heading", "traces"), [([0], [np.add(TRACE, 0.01)]), ([0, 1, 2], [[5, -3, 8, 1] * 3] * 3)]
)
def test_a_first_row_that_may_be_a_header_needs_saying(heading, traces):
    text = from_pandas(heading, traces)
    with pytest.raises(InputError, match=r"line 1: .*text\.numbered_header=true"):
        opened(text)
    for _, values in (opened(text, 12), opened(text, numbered_header=True)):
        np.testing.assert_array_equal(values, traces)
    for _, values in (opened(text, 13), opened(text, numbered_header=False)):
        assert values[:, 0].tolist() == heading


def test_blank_lines_are_harmless_where_the_length_is_known():
    assert opened(PLAIN.replace("2.25", "\n2.25"), 12)[1].tolist() == [TRACE]


@pytest.mark.parametrize(
    "text",
    [
        "1 0.5\n-2 4",
        '"V1" "V2"\n"1" 1 0.5\n"2" -2 4\n',
        '"","V1","V2"\n"1",1,0.5\n"2",-2,4\n',
        "V1 V2\n1 1 0.5\n2 -2 4\n",
        ",0,1\n0,1,0.5\n1,-2,4\n",
        "a;b\nfirst;1;0,5\nsecond row;-2;4\n",
    ],
)
def test_matrices(text):
    assert read_matrix(Source(write("A.txt", text)), "operator", None).tolist() == [
        [1, 0.5],
        [-2, 4],
    ]


def test_a_matrix_from_rs_write_is_refused():
    with pytest.raises(InputError, match=r"write\.table"):
        read_matrix(Source(write("A.txt", "1 2 3 4 5\n6 7 8 9\n")), "operator", None)


NUMBERS = st.floats(-1e30, 1e30, allow_subnormal=False)


@given(
    arrays(float, st.tuples(st.integers(1, 6), st.integers(2, 6)), elements=NUMBERS),
    st.sampled_from(
        [
            (" ", "."),
            ("\t", "."),
            (",", "."),
            (", ", "."),
            (";", "."),
            (";", ","),
            ("\t", ","),
            (" ", ","),
        ]
    ),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.sampled_from(["", "A title\n", "# 1 2\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_tables_round_trip(values, marks, newline, title, encoding):
    rows = [
        marks[0].join(f"{value:.17e}".replace(".", marks[1]) for value in row) for row in values
    ]
    path = write("A.txt", (title + newline.join(rows)).encode(encoding))
    np.testing.assert_array_equal(read_matrix(Source(path), "operator", None), values)


@given(
    arrays(float, st.tuples(st.integers(1, 6), st.integers(1, 6)), elements=NUMBERS), st.booleans()
)
def test_npy_round_trips(values, fortran):
    np.save("traces.npy", np.asfortranarray(values).astype(">f8") if fortran else values)
    file = open_traces(Path("traces.npy"), Settings(), None)
    np.testing.assert_array_equal(
        file.store.cut(np.arange(file.count), np.zeros(file.count, int), file.samples)(), values
    )


@given(st.text('0123456789.,;-e "\t\n#NAx', max_size=40))
def test_any_text_is_read_or_refused(text):
    try:
        table = parse_table(text, "text")
    except SeisinvError as error:
        assert str(error).startswith("text")
    else:
        assert table.values.ndim == 2 and table.values.size


def test_missing_values_are_empty_and_names_are_no_formulas():
    columns = {
        "trace": np.array(['a,"b"', "=1", "ø"], object),
        "verdict": np.array([None, None, "x"], object),
        "value": np.array([0.1 + 0.2, np.nan, -1.5]),
        "count": np.ma.masked_array([1, 2, 3], [False, True, False]),
        "invest": np.ma.masked_array([True, True, False], [False, True, False]),
    }
    assert records.csv_bytes(columns).splitlines()[2] == b"'=1,,,,"
