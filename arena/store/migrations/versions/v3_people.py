"""People, apart from the names that they play under."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.create_table(
        "person",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("author", sa.Integer, sa.ForeignKey("author.id"), nullable=False),
        sa.Column("full_name", sa.String, nullable=False),
        sa.Column("details", sa.JSON, nullable=False),
        sa.Column("team", sa.String, nullable=False),
        sa.Column("token_hash", sa.String, unique=True),
    )
    op.execute(
        "INSERT INTO person (author, full_name, details, team, token_hash) "
        "SELECT id, name, roster, '', token_hash FROM author WHERE token_hash IS NOT NULL ORDER BY id"
    )
    with op.batch_alter_table("author") as author:
        author.drop_column("token_hash")
        author.drop_column("roster")
        author.add_column(sa.Column("is_invited", sa.Boolean, nullable=False, server_default=sa.false()))
        author.add_column(sa.Column("wanted_name", sa.String))
    op.execute("UPDATE author SET is_invited = id IN (SELECT author FROM person)")
