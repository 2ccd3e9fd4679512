"""The protocol that outside engines and hosts of minds speak. docs/protocol.md is its definition."""
