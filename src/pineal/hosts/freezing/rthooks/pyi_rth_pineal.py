"""Runs before a frozen game's own script. A worker is that same program, and turns aside here."""


def _pineal_hook() -> None:  # The script will share these globals.
    import importlib
    import sys

    flag = vars(sys)["_pineal_flag"] = "--pineal-worker"
    if sys.argv[1:2] == [flag]:
        importlib.import_module(sys.argv[2]).main()
        sys.exit()


_pineal_hook()
del _pineal_hook
