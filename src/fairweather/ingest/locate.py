"""Finding a header among titles and notes, and the tables under it."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress
from statistics import median_high

import numpy as np

from fairweather.errors import UserError
from fairweather.ingest.containers.header import NUMERIC, Header, fold, position, squeeze
from fairweather.ingest.containers.table import Document, Table
from fairweather.ingest.formats import Layout

#: How a number or a stamp begins, and a unit with a factor, as `0.1 mm`, does not.
_VALUE = re.compile(r"(?!(0[.,]0*1|1/10|10'?s) ?\D)[-+]?\.?\d")


def locate(document: Document, layouts: list[Layout]) -> tuple[Layout, Header]:
    """The first layout whose columns the document has, and its header."""
    problem = "it is not laid out as its `format` says."
    layouts = [each for each in layouts if not each.when or document.starts_as(each.when)]
    for layout in layouts:
        if layout.refuse:
            raise UserError(layout.refuse)
        delimiters = [layout.delimiter] if layout.delimiter else document.delimiters
        keys, values = layout.wanted()
        places = [position(name) for name in (*keys, *values)]
        if layout.header or None not in places:
            least = len(layout.header or []) or max((place or 0) + 1 for place in places)
            return layout, _given_header(document, layout.header or [], least, delimiters)
        text = "\n".join(document.head)
        before = re.search(layout.after, text) if layout.after else None
        first = text.count("\n", 0, before.end()) if before else 0
        header = find_header(document, [*keys, *values], delimiters, first)
        if header is None:
            problem = (
                f"no line names the column '{[*keys, *values][places.index(None)]}'. It begins "
                f"'{document.head[0][:200]}'. Check the source's `format`, or give `header`."
            )
        elif absent := [key for key in keys if not header.matches(key, pattern=True)]:
            problem = header.lacks(
                absent[0], "time" if absent[0] in (layout.time or []) else "format"
            )
        elif layout is layouts[-1] or _has_dates(document, header, places[0]):
            return layout, header
    raise UserError(problem)


def _rows_below(document: Document, index: int, delimiter: str, count: int) -> list[list[str]]:
    rows = range(index + 1, min(index + 1 + count, document.size))
    return [row for row in (document.row(each, delimiter) for each in rows) if any(row)]


def _has_dates(document: Document, header: Header, place: int | None) -> bool:
    """Stamps that are known by their position alone must show themselves."""
    rows = _rows_below(document, header.line, header.delimiter, 20)
    date = re.compile(r"\d{1,4}[-/.]\w+[-/.]\d|\d{8}")
    return place is None or any(date.match(header.cell(row, place)) for row in rows)


def header_at(document: Document, index: int, delimiter: str) -> Header:
    """The header whose names are on line `index`."""
    names = document.row(index, delimiter)
    if delimiter == " " and names[:1] == ["#"]:
        del names[0]
    above = document.row(index - 1, delimiter) if index else []
    below = _rows_below(document, index, delimiter, 5)
    words = [*(any(map(_VALUE.match, row)) for row in below), True].index(True)
    # Headings over groups of names, with the stamp's name in a cell that spans both lines.
    under = [cell for cell in below[0] if cell and not _VALUE.match(cell)] if below else []
    if len(under) > 1.5 * sum(map(bool, names)) > 1.5 and not below[0][0]:
        return Header([names[0], *below[0][1:]], delimiter, index + 1, names)
    wordy = len(above) > 1 and not any(map(NUMERIC.match, above))
    if wordy and delimiter == " " and len(above) != len(names) and index < len(document.head):
        # Spaces leave no empty cells, so each word goes with the name that it stands over.
        upper, lower = (list(re.finditer(r"\S+", line)) for line in document.head[index - 1 :][:2])
        over = np.searchsorted([name.end() for name in lower], [w.start() for w in upper], "right")
        above = [" ".join(w[0] for w in compress(upper, over == i)) for i in range(len(names))]
    return Header(names, delimiter, index, above if wordy else [], below[:words])


def find_header(
    document: Document, names: list[str], delimiters: Sequence[str], first: int = 0
) -> Header | None:
    """From line `first` on, the header that holds the most of `names`, then best fits its rows."""
    wanted = [name for name in names if position(name) is None]
    words = {squeeze(max(re.split(r"[*?\s]", name), key=len)) for name in wanted}
    best, best_rank = None, (0, 0, False, 0, 0)
    for index, line in enumerate(document.head[first:], first):
        # One name alone may be that of a note on its column, far above the header.
        likely = best_rank[1] > 0 and best_rank[0] >= min(2, len(wanted))
        if best and likely and index > best.line + (2 if best_rank[0] == len(wanted) else 100):
            break
        if not any(word in squeeze(line) for word in words):
            continue
        for delimiter in (d for d in delimiters if d in line or d == delimiters[0]):
            header = header_at(document, index, delimiter)
            found = sum(bool(header.matches(name, pattern=True)) for name in wanted)
            # The names of a header split over lines are those of the line with the stamp's.
            alone = Header(header.names)
            own = [bool(alone.matches(name, pattern=True)) for name in wanted]
            rows = _rows_below(document, index, delimiter, 11)
            lengths = [len(row) for row in rows if any(map(NUMERIC.match, row))]
            fits = max(2 - abs(median_high(lengths) - len(header.names)), 0) if lengths else 0
            if len(header.names) == 1 and "*" in "".join(wanted):  # which matches a whole line
                fits = -1
            if delimiter == " " and best and best.line == index and best_rank[1] > 0 >= fits:
                continue  # spaces only cut its names into words
            exact = len(set(map(squeeze, wanted)) & set(map(squeeze, header.names)))
            if any(own) and (rank := (found, fits, own[0], sum(own), exact)) > best_rank:
                best, best_rank = header, rank
    return best


def _given_header(
    document: Document, names: list[str], least: int, delimiters: Sequence[str]
) -> Header:
    """For a file with no header: the first delimiter that gives its rows `least` cells."""
    rows = [i for i, line in enumerate(document.head) if re.match(r"(?!#).*\d", line)][-50:]
    for delimiter in delimiters:
        if not rows or median_high(len(document.row(i, delimiter)) for i in rows) >= least:
            return Header(names, delimiter)
    raise UserError(
        f"its rows should have {least} cells or more, but one reads "
        f"'{document.head[rows[0]][:80]}'. Check the source's `format`."
    )


def tables(document: Document, header: Header, names: list[str], short: bool) -> Iterator[Table]:
    """The table under `header`, and one more wherever the header comes again with other columns.

    Such a header is known by the first of `names` that this one has.
    """
    whole = document.table(header, document.size, short)
    found = (header.matches(name, pattern=True) for name in names if position(name) is None)
    again: list[int] = []
    for index, row in _headers_in(whole, next(filter(None, found), [0])[0]):
        if "\n".join(map(fold, row)).rstrip() == "\n".join(map(fold, header.names)).rstrip():
            again.append(index + 1)
        elif 2 * sum(bool(NUMERIC.match(name)) for name in row) < len(row):
            yield _without(document.table(header, index, short), again)
            header = header_at(document, index, header.delimiter)
    last = whole if header is whole.header else document.table(header, document.size, short)
    yield _without(last, again)


def _headers_in(table: Table, key: int) -> Iterator[tuple[int, list[str]]]:
    name = table.header.cell(table.header.names, key)
    if table.header.line < 0 or not name or table.cells(key).values.dtype.kind in "fM":
        return
    lines = table.line[table.cells(key).match(r"[-+]?[^-+\d]")] - 1
    for index in lines[table.document.texts(lines).str.contains(name, case=False, regex=False)]:
        row = table.document.row(index, table.header.delimiter)
        if fold(name) in map(fold, row):
            yield int(index), row


def _without(table: Table, lines: list[int]) -> Table:
    table.skip(np.isin(table.line, lines))
    return table
