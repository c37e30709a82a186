"""Rows that an earlier format wrote, in a pack or in a run's shards, as the current format's.

A step goes by the columns that are missing, since pandas and Polars drop a file's version.
"""

import pyarrow as pa

from gpueq.pushfold.packs.rows import LATER_RULES, SUMMARY


def current_summary(summary: pa.Table) -> pa.Table:
    """Format 1 knew no other tables, bounties or rake. Null says that a rule does not apply."""
    if not set(LATER_RULES) & set(summary.column_names):
        for rule in map(SUMMARY.field, LATER_RULES):
            summary = summary.append_column(rule, pa.nulls(len(summary), rule.type))
    return summary


def current_shard(summary: pa.Table, strategy: pa.Table) -> tuple[pa.Table, pa.Table]:
    return current_summary(summary).select(SUMMARY.names), strategy
