"""People, apart from the names that they play under, and what a ladder needs for a whole term."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
    _add_people()
    op.add_column("tournament", sa.Column("organiser_hash", sa.String))
    op.add_column("author", sa.Column("is_forgotten", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("author", sa.Column("key", sa.String, nullable=False, server_default=""))
    op.add_column("author", sa.Column("closes", sa.DateTime))
    op.add_column("upload", sa.Column("is_trial", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("version", sa.Column("start_s", sa.Float, nullable=False, server_default="0"))
    op.add_column("version", sa.Column("decision_s", sa.Float, nullable=False, server_default="0"))
    op.add_column("version", sa.Column("build_network", sa.Boolean, nullable=False, server_default=sa.false()))
    op.execute(
        "UPDATE version SET build_network = "
        "(SELECT coalesce(json_extract(settings, '$.build_network'), 1) FROM tournament)"
    )


def _add_people() -> None:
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
