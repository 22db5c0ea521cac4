"""Drafts for the tests of the Python package."""

import twofold


def declared(draft):
    """A draft that is declared unread, as most are."""
    return twofold.Schema(draft.toml.replace('= "read-from-data"', '= "declared"'))


def declared_draft(data, **options):
    """It lists every value."""
    return declared(twofold.schema(data, min_count=1, **options))
