"""Trees as BehaviorTree.CPP's version 4 XML, which Groot2 edits."""
