"""The hamlets south of the town, where all live who are not among its ten."""
