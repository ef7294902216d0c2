import numpy as np
import openpyxl
import pytest

X = np.random.default_rng(0).normal(5, 2, size=(12, 3)).round(2)
Y = ["low", "high", "mid"] * 4
ROWS = [["p", "q", "r", "kind"], *([*row, y] for row, y in zip(X.tolist(), Y, strict=True))]


def text(rows=ROWS, separator=","):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def with_cell(row, column, value):
    rows = [list(cells) for cells in ROWS]
    rows[row][column] = value
    return text(rows)


def with_column(name, values):
    return text([[cell, *row] for cell, row in zip([name, *values], ROWS, strict=True)])


FORMS = {
    "plain": text(),
    "byte-order mark": text().encode("utf-8-sig"),
    "utf-16": text(separator="\t").encode("utf-16"),
    "crlf": text().replace("\n", "\r\n"),
    "cr": text().replace("\n", "\r"),
    "tabs": text(separator="\t"),
    "bars": text(separator="|"),
    "aligned": text(separator="   "),
    "padded": text(separator=" , "),
    "decimal commas": text(separator=";").replace(".", ","),
    "spaces and decimal commas": text(separator=" ").replace(".", ","),
    "quoted": text([[f'"{cell}"' for cell in row] for row in ROWS]),
    "blank rows": "\n" + text().replace("\n", "\n\n,,,\n"),
    "title": "Trial 7, exported 12:30\n\n" + text(),
    "title with a time": "Exported 12:30\n" + text(),
    "padded title": "Trial 7;;;\n;;;\n" + text(separator=";"),
    "comment": "# made by a, b, c, d, e\n" + text(),
    "footnote": text() + "Source: our lab\n",
    "separator at the end": text().replace("\n", ",\n"),
    "repeated header": text(ROWS[:6] + ROWS[:1] + ROWS[6:]),
    "units": text([ROWS[0], ["mm", "", "(kg)", ""], *ROWS[1:]]),
    "one unit": text([ROWS[0], ["-", "%", "-", "-"], *ROWS[1:]]),
    "dashes for units": text([ROWS[0], ["", "-", "-", ""], *ROWS[1:]]),
    "wide commas": text(separator="，"),
    "no header": text(ROWS[1:]),
    "numbered header": text([range(4), *ROWS[1:]]),
    "index of pandas": with_column("", range(12)),
    "row names of R": with_column("", [f"s{i}" for i in range(12)]).removeprefix(","),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_reads_the_same_however_it_is_saved(form, read, write):
    dataset = read(write(FORMS[form]))
    np.testing.assert_array_equal(dataset.X, X)
    assert dataset.y.tolist() == Y


@pytest.mark.parametrize(
    ("encoding", "header", "labels"),
    [
        ("gbk", "长度,宽度,重量,类别", ["正常样本", "故障样本"]),
        ("big5", "長度,寬度,重量,類別", ["正常樣本", "故障樣本"]),
        ("cp1252", "Länge,Größe,Höhe,Qualität", ["mäßig", "schön"]),
        ("utf-16", "长度,宽度,重量,类别", ["正常", "故障"]),
    ],
)
def test_encodings_are_recognised(encoding, header, labels, read, write):
    rows = [[header], *([*row, labels[i % 2]] for i, row in enumerate(X))]
    dataset = read(write(text(rows), encoding=encoding))
    assert set(dataset.classes) == set(labels)
    assert [*dataset.columns, dataset.label_name] == header.split(",")


def test_labels_and_groups_stay_as_typed(read, write):
    labels = ["NA", "None", "01", "1", "1.0", "no"] * 2
    rows = [[x, label, label] for x, label in zip(X[:, 0], labels, strict=True)]
    dataset = read(write(text([["x", "site", "label"], *rows])), groups="site")
    assert dataset.y.tolist() == dataset.groups.tolist() == labels
    assert dataset.columns == ("x",)
    assert any("'1', '1.0'" in note for note in dataset.notes)


def test_categories_and_missing_values(read, write):
    content = "a,doors,colour,y\n1e-3,2,red,p\nNA,more,,q\n-999,4,None,p\n?,more,red,q\n"
    dataset = read(write(content), missing=[-999])
    assert dataset.categories == {1: ("2", "4", "more"), 2: ("None", "red")}
    nan = np.nan
    np.testing.assert_array_equal(
        dataset.X, [[1e-3, 0, 1], [nan, 2, nan], [nan, 1, 0], [nan, 2, 1]]
    )


def test_numbers_can_be_declared_categories(read, write):
    dataset = read(write("zone,y\n01,p\n1,q\n01,q\n"), categorical=["zone"])
    assert dataset.categories == {0: ("01", "1")}


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n", range(1, 13)),
        ("n", [5, 3, 8, 1, 9, 12, 2, 7, 4, 11, 6, 10]),
        ("case", range(100, 136, 3)),
        ("sample_id", [907, 13, 13, 55, 71, 2, 340, 18, 99, 64, 27, 500]),
        ("name", [f"cell_{i}" for i in range(12)]),
    ],
)
def test_a_column_that_identifies_rows_is_left_out_and_named(name, values, read, write):
    path = write(with_column(name, values))
    dataset = read(path)
    assert dataset.columns == ("p", "q", "r")
    assert any(f"Left out column '{name}'" in note for note in dataset.notes)
    assert read(path, keep=[name]).columns[0] == name


def test_distinct_whole_measurements_stay(read, write):
    values = [907, 13, 14, 55, 71, 2, 340, 18, 99, 64, 27, 500]
    assert read(write(with_column("mass index", values))).X[:, 0].tolist() == values


def test_columns_without_a_header_go_by_position(read, write):
    dataset = read(write(text([row[::-1] for row in ROWS[1:]])), label=0, drop=[-1])
    np.testing.assert_array_equal(dataset.X, X[:, :0:-1])


def test_a_header_is_found_among_words_alone(read, write):
    body = "red,big,yes\nblue,small,no\nred,small,no\nblue,big,yes\n"
    for content in (body, "hue,size,buy\n" + body):
        assert len(read(write(content), label=-1).y) == 4


AMBIGUOUS = [
    ('a,y\n"1,234",p\n"2,500",q\n', "`decimal: point`", {"decimal": "comma"}, 1.234),
    ("a,class,target\n1.5,p,x\n2,q,y\n", "`label`", {"label": "class"}, 1.5),
    (text([[400, 410, 420, "sort"], *ROWS[1:]]), "`header: true`", {"header": True}, X[0, 0]),
    (text([[y, 0.5, i % 4] for i, y in enumerate(Y)]), "which is the label?", {"label": 0}, 0.5),
]


@pytest.mark.parametrize(("content", "named", "settings", "first"), AMBIGUOUS)
def test_ambiguity_names_the_setting(content, named, settings, first, read, refusal, write):
    assert named in refusal(write(content))
    assert read(write(content), **settings).X[0, 0] == first


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("", "empty"),
        (text()[:-2], "line 13 ends in 'mi', so the file seems truncated"),
        ("Lab A, run 3, final, v2\n" + text(), "`skip_rows: 1`"),
        (text([ROWS[0], ["mm", "mm", "kg", "text"], *ROWS[1:]]), "a row of units"),
        (with_cell(1, 3, ""), "line 2 has no label"),
        ("1.5,abc,2.2,low\n" + text(ROWS[1:]), "may be a header or a sample"),
        ("a,label\n1.5,0\n2.5,nan\n3.5,1\n", "line 3 has no label"),
        ("\n \n", "empty"),
        (text(ROWS[:1]), "no rows"),
        (text()[:-12], "line 13 has 2 cells where most have 4. The file may be truncated"),
        (text().replace(".", ","), "line 1 has 4 cells where most have 7"),
        (with_cell(3, 3, '"low'), "line 4 has a stray or unclosed quote"),
        (with_cell(3, 1, "inf"), "line 4, column 'q' holds an infinite value"),
        (with_cell(3, 1, "1e999"), "line 4, column 'q' holds an infinite value"),
        (with_cell(3, 1, "1_2"), "line 4, column 'q': '1_2' is not a number"),
        (with_column("w", [f"{x} kg" for x in X[:, 0]]), "line 2, column 'w'"),
        (with_cell(5, 3, ""), "line 6 has no label in 'kind'"),
        (text([row[:3] for row in ROWS]), "the label 'r' is continuous"),
        (text([ROWS[0], *ROWS[1::3]]), "single class, 'low'"),
        ("label\na\nb\na\n", "at least one feature column"),
        (bytes(range(256)) * 4, "not text"),
    ],
)
def test_a_bad_table_is_refused_with_the_place(content, expected, refusal, write):
    assert expected in refusal(write(content))


def test_slips_in_names_get_a_suggestion(refusal, write):
    assert "'kind'" in refusal(write(text()), label="knd")
    assert "'table.csv'" in refusal(write(text()).with_name("tabel.csv"))


def test_unlabelled_rows_are_dropped_on_request(read, write):
    dataset = read(write(with_cell(1, 3, "?")), drop_unlabelled=True)
    np.testing.assert_array_equal(dataset.X, X[1:])


def test_a_split_column_is_no_feature(read, write):
    dataset = read(write(with_column("part", ["train", "test"] * 6)), extras=["part"])
    assert dataset.columns == ("p", "q", "r")
    assert dataset.extras["part"].tolist() == ["train", "test"] * 6


def test_excel_with_a_title_a_margin_and_a_second_sheet(read, refusal, tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    book.active.append(["Read me"])
    sheet = book.create_sheet("数据")
    for row in [[], ["Trial 7"], ROWS[0], *([*x, i % 2] for i, x in enumerate(X))]:
        sheet.append([None, *row])
    book.save(path)
    np.testing.assert_array_equal(read(path).X, X)
    assert read(path).classes == ["0", "1"]

    sheet["C9"] = "high"
    book.copy_worksheet(sheet)
    book.save(path)
    assert "`sheet`" in refusal(path)
    assert "row 9, column 'q'" in refusal(path, sheet="数据")


def test_a_cell_is_a_date_if_its_format_says_so(read, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["visit\n(day)", "dose", "class"])
    for row in range(2, 8):
        book.active.append([45364 + row % 2, 45364 + row % 3, "pq"[row // 5]])
        book.active.cell(row, 1).number_format = "d-mmm"
    book.save(tmp_path / "a.xlsx")
    dataset = read(tmp_path / "a.xlsx")
    assert dataset.categories == {0: ("2024-03-13", "2024-03-14")}
    assert dataset.X[0].tolist() == [0, 45366]


ARFF = """% a comment
@RELATION two words
@attribute 'leaf size' integer [1, 10]
@attribute zone{1,2}
@attribute kind {'a b', c}
@outputs kind
@data
1.5,2,'a b'
?,1,c
{0 3, 2 c}
"""


def test_arff_under_any_name(read, refusal, write):
    dataset = read(write(ARFF, "leaves.train"))
    np.testing.assert_array_equal(dataset.X, [[1.5, 1], [np.nan, 0], [3, 0]])
    assert (dataset.columns, dataset.categories) == (("leaf size", "zone"), {1: ("1", "2")})
    assert dataset.y.tolist() == ["a b", "c", "c"]
    assert "line 9 has no label" in refusal(write(ARFF.replace("1,c", "1,?")))
    assert "line 11" in refusal(write(ARFF + "4,1"))


def test_libsvm_agrees_with_scikit_learn(read, refusal, write):
    from sklearn.datasets import load_svmlight_file

    content = "+1 1:0.5 7:-2e1 # first\n-1 qid:3 2:1\n+1\n-1 3:4 7:1\n"
    dataset = read(path := write(content, "a1a"))
    np.testing.assert_array_equal(dataset.X.toarray(), load_svmlight_file(path)[0].toarray())
    assert dataset.y.tolist() == ["1", "-1", "1", "-1"]
    assert "line 5 is not index:value" in refusal(write(content + "+1 4:"))
