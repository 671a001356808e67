"""The first schema."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "tournament",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("created", sa.DateTime, nullable=False),
        sa.Column("seed", sa.String, nullable=False),
        sa.Column("seats", sa.Integer, nullable=False),
        sa.Column("rules", sa.JSON, nullable=False),
        sa.Column("settings", sa.JSON, nullable=False),
        sa.Column("planned", sa.BigInteger, nullable=False),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("seed_published", sa.Boolean, nullable=False),
    )
    op.create_table(
        "entrant",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False, unique=True),
        sa.Column("content_hash", sa.String, nullable=False),
        sa.Column("files", sa.JSON, nullable=False),
        sa.Column("token", sa.String),
        sa.Column("withdrawn", sa.String),
        sa.Column("skipped", sa.String),
    )
    op.create_table(
        "match",
        sa.Column("arrival", sa.Integer, primary_key=True),
        sa.Column("number", sa.BigInteger, nullable=False, unique=True),
        sa.Column("id", sa.String, nullable=False, unique=True),
        sa.Column("series", sa.String, nullable=False),
        sa.Column("attempt", sa.Integer, nullable=False),
        sa.Column("seats", sa.JSON, nullable=False),
        sa.Column("totals", sa.JSON, nullable=False),
        sa.Column("places", sa.JSON, nullable=False),
        sa.Column("end", sa.String, nullable=False),
        sa.Column("fault", sa.JSON),
        sa.Column("times", sa.JSON, nullable=False),
        sa.Column("evidence", sa.JSON),
        sa.Column("deals", sa.LargeBinary, nullable=False),
    )
    op.create_index("ix_match_end", "match", ["end", "number"])
    op.create_table(
        "seat",
        sa.Column("entrant", sa.Integer, sa.ForeignKey("entrant.id"), primary_key=True),
        sa.Column("number", sa.BigInteger, sa.ForeignKey("match.number"), primary_key=True),
        sa.Column("result", sa.String, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_seat_result", "seat", ["entrant", "result", "number"])
