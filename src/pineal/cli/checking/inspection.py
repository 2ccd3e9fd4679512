"""One run of `pineal check`: reads each file, and then holds each organisation to the contract and the minds."""

import contextlib
import functools
import importlib
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import pineal
from pineal import Contract, Level, LevelError, Organisation, RecordingError, SaveError
from pineal.cli.checking import files, plans
from pineal.cli.checking.company import Company
from pineal.cli.errors import UserError
from pineal.contract.contract import model_of
from pineal.contract.errors import FileError
from pineal.record import saves
from pineal.space.routing import read_scenarios
from pineal.story.checks import conflicts, knowledge, means
from pineal.story.checks.flow import MOST_STATES, Flow
from pineal.story.checks.powers import Powers


def _folder(name: str | Path) -> Path:
    path = Path(name).resolve()
    return path if path.is_dir() else path.parent


class Inspection:
    def __init__(self, names: list[str]) -> None:
        self.problems: list[FileError] = []
        self.notes: list[str] = []  # What could not be checked.
        self.stories: list[tuple[str, Organisation, Company | None]] = []  # Each with the code that it is part of.
        self._given: list[tuple[Path, Company]] = []  # Code and contracts, each with its folder.
        self._trees = dict.fromkeys(filter(files.holds_trees, names), True)  # With whether each was named itself.
        self._programs: list[tuple[str, str]] = []  # Each one's language, and its name.
        for name in dict.fromkeys(names):
            with self._catching(name):
                self._read(name)
        self._all_read = not self.problems

    @contextlib.contextmanager
    def _catching(self, name: str) -> Iterator[None]:
        try:
            yield
        except FileError as error:
            self._report(error)
        except (UserError, LevelError, RecordingError, SaveError) as error:
            self._report(
                FileError(name, 0, str(error).removeprefix(name).lstrip(":, ").removeprefix("cannot be read: "))
            )
        except Exception as error:
            place = UserError.place_of(error) or (name, 0)
            self._report(FileError(*place, UserError.cause_of(error)))

    def _report(self, error: FileError) -> None:
        """A file may be met twice, by its own name and through a game."""

        def key(each: FileError) -> object:
            return Path(each.file).resolve(), each.line, each.cause

        if key(error) not in map(key, self.problems):
            path = Path(error.file)
            near = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else error.file
            self.problems.append(FileError(str(near), error.line, error.cause))

    def _read(self, name: str) -> None:
        match files.kind_of(name):
            case "code":
                inside = files.trees_in(name) if Path(name).is_dir() else []
                self._trees = dict.fromkeys(inside, False) | self._trees
                if inside and not any(Path(name, file).is_file() for file in ("game.py", "__init__.py")):
                    return
                self._given.append((_folder(name), company := Company.of(name, for_trees=bool(self._trees))))
                self.stories += [(name, each, company) for each in company.organisations]
            case "organisation":
                self.stories.append((name, Organisation.load(name), None))
            case "contract":
                (model := model_of(contract := Contract.load(name))).check()
                self._given.append((_folder(name), Company(model, contract=contract)))
            case "apollo" | "agentspeak" as language:
                self._programs.append((language, name))
            case "messages":
                from pineal.protocol.text.reading import read_file  # Here, so that `--help` does not load lark.

                read_file(name)
            case "recording":
                with pineal.Recording(name) as recording:
                    if not recording._check():
                        self.notes.append(f"{name}: it stops short, since its game was killed or is still running")
            case "save":
                saves.unseal(saves.read(name))
            case "scenarios":
                read_scenarios(name)
            case "level":
                if Level.load(name).walkable.all():
                    self.notes.append(f"{name}: no walls were found; see `pineal level`")

    def company(self, organisation: Organisation, own: Company | None) -> Company:
        """What it is held to: its own code, and what is given from its folder or its contract's; or else from any."""
        named = None if own and own.model else files.named_contract(organisation)
        homes = [_folder(path) for path in (organisation._root.file, named) if path]
        near = [company for folder, company in self._given if folder in homes]
        others = near if near or named or (own and own.game) else [company for _, company in self._given]
        found = functools.reduce(Company.join, sorted(others, key=lambda each: not each.minds), own or Company())
        return replace(found, model=model_of(Contract.load(named))) if named and not found.model else found

    def check_stories(self) -> None:
        owned = {Path(organisation._root.file).resolve() for _, organisation, own in self.stories if own}
        for name, organisation, own in self.stories:
            if own is None and Path(name).resolve() in owned:
                continue
            with self._catching(name):
                self._check(organisation, self.company(organisation, own))

    def _nearest_first(self, name: str) -> list[tuple[Path, Company]]:
        """What is given from a folder that holds this file comes before the rest."""
        return sorted(self._given, key=lambda each: not _folder(name).is_relative_to(each[0]))

    def _contract_for(self, name: str) -> Contract | None:
        return next((each.contract for _, each in self._nearest_first(name) if each.contract), None)

    def _take(self, findings: Iterable[FileError | str]) -> None:
        for found in findings:
            if isinstance(found, str):
                self.notes.append(found)
            else:
                self._report(found)

    def check_trees(self) -> None:
        """One that was only found in a folder may be for other code, so it need not fit what is given."""
        if not self._trees:
            return
        from pineal.cli.checking import trees

        for name in trees.outermost(list(self._trees)):
            near = self._nearest_first(name)
            sources = [source for _, each in near if each.module for source in trees.sources_of(each.module)]
            contract = self._contract_for(name)
            with self._catching(name):
                strict = self._trees[name] and bool(near) and self._all_read
                self._take(trees.check(name, sources, contract, strict=strict))

    def check_programs(self) -> None:
        """Each against the nearest contract that is given. A language is imported only if it is used."""
        for language, name in self._programs:
            check = importlib.import_module(f"pineal.cli.checking.{language}").check
            with self._catching(name):
                self._take(check(name, self._contract_for(name)))

    def _check(self, organisation: Organisation, company: Company) -> None:
        model = company.model
        plot = organisation._plot(model or files.sketched_contract(organisation))
        flow, name = Flow(plot), Path(plot.node.file).name
        powers, notes = Powers(plot, flow), []
        found = [*flow.problems(), *conflicts.problems(powers)]
        if not flow.is_complete:
            notes.append(f"its scenes combine in over {MOST_STATES:,} ways, so they were not all followed")
        if model:
            found += [*means.problems(powers), *knowledge.problems(powers)]
        else:
            notes.append("only its scenes and norms were checked; give its contract too, or name that in `contract`")
        for problem in sorted(found, key=lambda each: each.line):
            self._report(problem)
        if model and not (company.game or company.minds):
            notes.append("its objectives were not checked; give its game or its minds too")
        if self._all_read:
            self.notes += [f"{name}: {note}" for note in notes]
        for problem in plans.problems(powers, company.cast(organisation), company.minds) if model else ():
            self._report(problem)
