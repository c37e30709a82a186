"""Rows that an earlier format wrote, in a pack or in a run's shards, as the current format's.

A step goes by the columns that are missing, since pandas and Polars drop a file's version.
"""

import pyarrow as pa

from gpueq.pushfold.packs.rows import GAINS, LATER_RULES, SUMMARY


def current_summary(summary: pa.Table) -> pa.Table:
    """Format 1 knew no other tables, bounties, rake or gains. Null says that there are none."""
    for added in (LATER_RULES, GAINS):
        if not set(added) & set(summary.column_names):
            for field in map(SUMMARY.field, added):
                summary = summary.append_column(field, pa.nulls(len(summary), field.type))
    return summary


def current_shard(summary: pa.Table, strategy: pa.Table) -> tuple[pa.Table, pa.Table]:
    return current_summary(summary).select(SUMMARY.names), strategy
