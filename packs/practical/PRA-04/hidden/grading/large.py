"""Values a warehouse that is both a broker's and a till's, and fails unless the result is right."""

import hashlib
import os
import sqlite3
import sys
import tempfile

EXPECTED = "a5386ee82f537a622c2b5d47e25f8e27bed2168cbf36e5a57dec4b446fba6884"

# Revisions 0 to 19,199 each buy four securities, and sell the four of a month before. The
# till's transaction has the next 12,000. That makes 164,000 postings, with 150,000 prices.
FILL = """
PRAGMA journal_mode = OFF;
PRAGMA synchronous = OFF;
CREATE TEMP TABLE n (i INTEGER PRIMARY KEY);
WITH RECURSIVE up(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM up WHERE i < 149999)
INSERT INTO n SELECT i FROM up;

INSERT INTO revisions
SELECT i, 'trade-' || i, 1, printf('%d-%02d-%02d', 2020 + i / 4800, i / 400 % 12 + 1, i % 28 + 1),
       'Exchange', 0, 0
FROM n WHERE i < 19200;

WITH legs(leg) AS (VALUES (0), (1), (2), (3), (4), (5), (6), (7))
INSERT INTO postings
SELECT i, 'assets:clients:managed portfolios:client ' || (lot / 4 % 80), 'SEC' || (lot * 7 % 4999),
       (lot % 89 + 1) * iif(leg < 4, 250000, -250000)
FROM (SELECT i, leg, (i - leg / 4 * 400) * 4 + leg % 4 AS lot FROM n CROSS JOIN legs WHERE i < 19200)
WHERE lot >= 0;

INSERT INTO revisions
SELECT 19200 + i, 'till', i + 1, '2021-03-14', 'Sale', 0, i > 0 FROM n WHERE i < 12000;
INSERT INTO postings
SELECT 19200 + i, 'assets:till:drawer ' || (i / 1000), 'USD', i * 10000 FROM n WHERE i < 12000;

INSERT INTO prices
SELECT i, printf('%d-%02d-%02d', 2020 + i / 40000, i / 3334 % 12 + 1, i % 28 + 1),
       'SEC' || (i % 4999), 'USD', (i * 31 % 400 + 1) || '.' || (1000 + i % 8999)
FROM n;

INSERT INTO splits
SELECT i, printf('%d-%02d-15', 2020 + i % 4, i % 12 + 1), 'SEC' || (i * 97), i % 3 + 1, i % 5 + 4
FROM n WHERE i < 40;
"""


def main():
    sys.path.insert(0, os.getcwd())
    from analytics.warehouse import create

    with tempfile.TemporaryDirectory() as folder:
        connection = create(f"{folder}/large.db")
        connection.executescript(FILL)
        connection.close()

        from analytics.values import month_end_values

        connection = sqlite3.connect(f"file:{folder}/large.db?mode=ro", uri=True)
        frame = month_end_values(connection, "USD")
    text = "\n".join(",".join(map(str, row)) for row in frame.itertuples(index=False))
    digest = hashlib.sha256(text.encode()).hexdigest()
    if digest != EXPECTED:
        sys.exit(f"the values are wrong: {len(frame)} rows, digest {digest}")


if __name__ == "__main__":
    main()
