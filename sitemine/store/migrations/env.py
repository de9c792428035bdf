"""Alembic's entry point. `sitemine.store.migrate` supplies a connection inside a transaction."""

from alembic import context

from sitemine.store.migrate import VERSION_TABLE

context.configure(
    connection=context.config.attributes["connection"],
    version_table=VERSION_TABLE,
    transactional_ddl=True,
)
with context.begin_transaction():
    context.run_migrations()
