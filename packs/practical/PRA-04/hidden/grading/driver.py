"""Builds a warehouse for each line of stdin, and answers with its values on descriptor 3."""

import json
import os
import sys


def run(revisions, prices=(), splits=(), currency="USD", depth=None):
    import pandas as pd

    from analytics.values import month_end_values
    from analytics.warehouse import create

    connection = create()
    for key, (txn, number, day, void, postings, *amends) in enumerate(revisions, start=1):
        row = (key, txn, number, day, void, bool(amends))
        connection.execute("INSERT INTO revisions VALUES (?, ?, ?, ?, 'Payee', ?, ?)", row)
        connection.executemany(
            "INSERT INTO postings VALUES (?, ?, ?, ?)", [(key, *each) for each in postings]
        )
    connection.executemany("INSERT INTO prices VALUES (NULL, ?, ?, ?, ?)", prices)
    connection.executemany("INSERT INTO splits VALUES (NULL, ?, ?, ?, ?)", splits)
    connection.commit()
    frame = month_end_values(connection, currency, depth=depth)
    connection.execute("SELECT 1")
    return {
        "columns": list(frame.columns),
        "types": [str(frame[name].dtype) for name in ("cents", "change")],
        "indexed": list(frame.index) == list(range(len(frame))),
        "rows": [
            [month, account, *(None if cell is pd.NA else str(cell) for cell in figures)]
            for month, account, *figures in frame.itertuples(index=False)
        ],
    }


def serve():
    sys.path.insert(0, os.getcwd())
    with open(3, "w", encoding="utf-8") as answers:
        for line in sys.stdin:
            try:
                answer = json.dumps(run(**json.loads(line)))
            except Exception as error:
                answer = json.dumps({"exception": f"{type(error).__name__}: {error}"})
            print(answer, file=answers, flush=True)


if __name__ == "__main__":
    serve()
