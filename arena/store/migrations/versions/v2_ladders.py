"""Bots' notes, and the tables of a ladder."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    op.create_table(
        "notes",
        sa.Column("number", sa.BigInteger, sa.ForeignKey("match.number"), primary_key=True),
        sa.Column("packed", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "author",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("name", sa.String, nullable=False),
        sa.Column("folded_name", sa.String, nullable=False, unique=True),
        sa.Column("token_hash", sa.String, unique=True),
        sa.Column("roster", sa.JSON, nullable=False),
        sa.Column("playing", sa.Integer, sa.ForeignKey("entrant.id")),
        sa.Column("withdrawn", sa.Boolean, nullable=False),
    )
    op.create_table(
        "upload",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("author", sa.Integer, sa.ForeignKey("author.id"), nullable=False),
        sa.Column("arrived", sa.DateTime, nullable=False),
        sa.Column("by_organiser", sa.Boolean, nullable=False),
        sa.Column("kind", sa.String, nullable=False),
        sa.Column("file_name", sa.String, nullable=False),
        sa.Column("key", sa.String, nullable=False),
        sa.Column("state", sa.String, nullable=False),
        sa.Column("outcome", sa.String, nullable=False),
        sa.Column("evidence", sa.String, nullable=False),
        sa.Column("version", sa.Integer, sa.ForeignKey("entrant.id")),
    )
    op.create_index("ix_upload_author", "upload", ["author"])
    op.create_index("ix_upload_state", "upload", ["state"])
    op.create_table(
        "version",
        sa.Column("entrant", sa.Integer, sa.ForeignKey("entrant.id"), primary_key=True),
        sa.Column("author", sa.Integer, sa.ForeignKey("author.id"), nullable=False),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("upload", sa.Integer, sa.ForeignKey("upload.id"), nullable=False),
        sa.Column("accepted", sa.DateTime, nullable=False),
    )
    op.create_index("ix_version_number", "version", ["author", "number"], unique=True)
    op.create_table(
        "draw",
        sa.Column("round", sa.Integer, primary_key=True),
        sa.Column("first_match", sa.BigInteger, nullable=False),
        sa.Column("tables", sa.JSON, nullable=False),
    )
