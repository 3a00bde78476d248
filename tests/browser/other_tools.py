"""Stands in for the programs on either side of Kindling: a spreadsheet, and networkx."""

import json
import sys
from datetime import datetime

import networkx
import openpyxl


def write_workbook(path, sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append([cell_of(value) for value in row])
        for cell in (cell for row in sheet.iter_rows() for cell in row):
            if cell.data_type == "f":
                cell.data_type = "s"
    book.save(path)


def write_table_and_stray(path, rows, columns, stray_row):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in range(1, stray_row):
        sheet.append([row] * columns if row <= rows else [])
    sheet.append([1])
    book.save(path)


def cell_of(value):
    return datetime.fromisoformat(value["date"]) if isinstance(value, dict) else value


def read_network(path, kind):
    if kind == "edgelist":
        graph = networkx.read_edgelist(
            path,
            delimiter="\t",
            comments=None,
            data=[("p", float)],
            create_using=networkx.DiGraph,
        )
    else:
        graph = getattr(networkx, f"read_{kind}")(path)
    return {
        "directed": graph.is_directed(),
        "nodes": dict(graph.nodes(data=True)),
        "arcs": sorted([*arc[:2], arc[2]["p"]] for arc in graph.edges(data=True)),
    }


if __name__ == "__main__":
    name, *arguments = json.load(sys.stdin)
    print(json.dumps(globals()[name](*arguments)))
