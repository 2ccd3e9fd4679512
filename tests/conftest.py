import signal

from hypothesis import settings

# A shell's background job ignores Ctrl-C, and so would each process that a test sends it to.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Seeded and quick. For a longer hunt: python3 dev.py test --hypothesis-profile=long
settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=60)
settings.register_profile("long", database=None, deadline=None, max_examples=2000)
settings.load_profile("quick")
