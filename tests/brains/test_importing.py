import subprocess
import sys

ON_DEMAND = ("agentspeak", "apollo", "fuzzy", "learning", "search", "utility")


def test_importing_the_brains_does_not_load_the_large_ones():
    code = "import sys, pineal.brains; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "pineal.brains.tree" in loaded
    assert [name for name in ON_DEMAND if f"pineal.brains.{name}" in loaded] == []
