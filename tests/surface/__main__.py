"""Pin what has been added to the public surface, and write the reference anew. It refuses to drop a promise."""

import sys

from surface import pin, reference
from surface.reading import Surface

surface = Surface()
lines = pin.lines(surface)
if broken := pin.broken(pin.FILE.read_text(encoding="utf-8").splitlines(), lines):
    sys.exit("\n  ".join(["Programs that use these would break:", *broken]))
pin.FILE.write_text("\n".join(lines) + "\n", encoding="utf-8")
reference.FILE.write_text(reference.text(surface), encoding="utf-8")
