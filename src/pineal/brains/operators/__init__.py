"""Operators in the manner of Soar, with look-ahead, anticipation and chunking."""
