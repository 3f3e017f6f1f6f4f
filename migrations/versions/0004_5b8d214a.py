"""Adds the overviews of large runs."""

import sqlalchemy as sa
from alembic import op

revision = "0004_5b8d214a"
down_revision = "0003_c7848a0a"


def upgrade() -> None:
    op.create_table(
        "run_overviews",
        sa.Column("run_id", sa.Text(), nullable=False),
        sa.Column("overview", sa.Text(), nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id"], ["runs.id"], name=op.f("fk_run_overviews_run_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("run_id", name=op.f("pk_run_overviews")),
    )
