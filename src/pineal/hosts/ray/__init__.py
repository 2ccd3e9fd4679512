"""Workers on a Ray cluster. Each is the process host's own, behind an actor that passes its bytes on."""
