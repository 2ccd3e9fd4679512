"""The one condition language: a checked subset of Python's expressions, or a callable."""

from pineal.contract.conditions.expression import Expression, Memo, Reading, Source, parse
from pineal.contract.conditions.scope import UNKNOWN, Scope, Unknown, Vocabulary

__all__ = ["UNKNOWN", "Expression", "Memo", "Reading", "Scope", "Source", "Unknown", "Vocabulary", "parse"]
